"""Refuses a name that cannot be a folder, a module and a key of config.toml alike."""

import json
import re
import sys

given = json.loads(r"""{{ cookiecutter | tojson }}""")
if not re.fullmatch(given["_names"], given["name"], re.ASCII):
    sys.exit(f"{given['name']!a} cannot name a plugin; {given['_rule']}")
if given["__entry"] == "agent_cli":
    sys.exit(given["_taken"])
