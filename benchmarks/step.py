"""Runs one measurement in a process of its own, and prints its result as JSON.

python -m benchmarks.step MODULE FUNCTION [JSON ARGUMENT…]
"""

import json
import logging
import os
import sys
from importlib import import_module

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "laureate.settings"
    django.setup()
    logging.disable(logging.INFO)
    import_module("laureate.ops.commands").migrate_if_needed()
    module, function, *arguments = sys.argv[1:]
    measure = getattr(import_module(f"benchmarks.{module}"), function)
    print(json.dumps(measure(*map(json.loads, arguments))))
