"""A JupyterHub for one class, on one Linux machine. docs/deploying.md has the steps."""

from course_tools.hub.spawning import configure_hub

TEACHER = "teacher"
COURSE = "/home/teacher/course"
MARKERS: set[str] = set()  # other staff, who may use the teacher's server
EXCHANGE = "/srv/nbgrader/exchange"

c = get_config()  # noqa: F821
configure_hub(c, TEACHER, COURSE, EXCHANGE, MARKERS)

# People log in with their accounts on this machine. Students' accounts are in this group.
c.Authenticator.allowed_users = {TEACHER, *MARKERS}
c.LocalAuthenticator.allowed_groups = {"students"}

# Passwords must not cross a network in the clear. Put an HTTPS proxy in front of this address,
# or set c.JupyterHub.ssl_key and c.JupyterHub.ssl_cert before you change it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
