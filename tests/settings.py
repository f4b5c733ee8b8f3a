import atexit
import os
import shutil
import tempfile

# Never the developer's own data.
os.environ["TRASH_DATA_DIR"] = tempfile.mkdtemp(prefix="trash-tests-")
os.environ.pop("TRASH_LANGUAGE", None)
atexit.register(shutil.rmtree, os.environ["TRASH_DATA_DIR"], ignore_errors=True)

from trash_site.settings import *  # noqa: F403
from trash_site.settings import DATA_DIR, DATABASES

# A file, because races cannot be tested in memory.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
