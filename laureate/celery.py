import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "laureate.settings")

app = Celery("laureate")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Without this, a web server's other threads would send their tasks through a blank app.
app.set_default()
