"""Show a notification. Only an application's bundle may post one, so Script Editor does it."""

import json
import subprocess

PATIENCE_S = 5
SCRIPT = """
const app = Application.currentApplication()
app.includeStandardAdditions = true
app.displayNotification({body}, {{withTitle: {title}}})
"""


def notify(title: str, body: str) -> bool:
    """Return whether it was shown. The script goes on stdin, as other users can read arguments."""
    script = SCRIPT.format(title=json.dumps(title), body=json.dumps(body)).encode()
    command = ["/usr/bin/osascript", "-l", "JavaScript", "-"]
    try:
        subprocess.run(command, input=script, capture_output=True, timeout=PATIENCE_S, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True
