import atexit
import os
import shutil
import tempfile

# Never the developer's own data.
os.environ["TRASH_DATA_DIR"] = tempfile.mkdtemp(prefix="trash-tests-")
for name in ("TRASH_LANGUAGE", "TRASH_HOSTS", "TRASH_SIGN_UP", "TRASH_LAN", "TRASH_BEHIND"):
    os.environ.pop(name, None)
os.environ["BROWSER"] = "true"  # Nor their browser.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["TRASH_DATA_DIR"], ignore_errors=True)

from trash_site.settings import *  # noqa: F403
from trash_site.settings import DATA_DIR, DATABASES, MIDDLEWARE

# A file, because races cannot be tested in memory.
if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
# It is asynchronous, so each request of the test client would start two threads. The real servers of the tests have it.
MIDDLEWARE.remove("core.middleware.StaticFilesMiddleware")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
