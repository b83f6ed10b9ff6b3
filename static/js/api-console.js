const operations = document.getElementById("operations");
SwaggerUIBundle({ domNode: operations, url: operations.dataset.schema, validatorUrl: null });
