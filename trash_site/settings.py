import importlib.metadata
import os

from trash_site import environment
from trash_site.environment import PACKAGE_DIR

RELEASE = importlib.metadata.version("trash-jdr")
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key()
DEBUG = False
# Naming the server's hosts is what makes it a hosted one, behind an HTTPS proxy.
HOSTS = os.environ.get("TRASH_HOSTS", "").replace(",", " ").split()
OPEN_SIGN_UP = os.environ.get("TRASH_SIGN_UP") == "open"
LAN = bool(os.environ.get("TRASH_LAN"))  # set by `serve --lan`
BEHIND = os.environ.get("TRASH_BEHIND", "")  # set by `serve --behind`
# Set by `core.tunnel`. No header can make a key of this shape.
SECURE_PROXY_SSL_HEADER = ("trash.scheme", "https")
# On a local network, any name: a laptop's address changes with the network that it joins.
ALLOWED_HOSTS = ["*"] if LAN else [*HOSTS, "localhost", "127.0.0.1", "[::1]"]
if HOSTS:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
ROOT_URLCONF = "trash_site.urls"
CSRF_FAILURE_VIEW = "core.error_views.expired_form"

INSTALLED_APPS = [
    "trash_site",
    "office",
    "transfer",
    "api",
    "table",
    "review",
    "tetro",
    "story",
    "sessions",
    "characters",
    "campaigns",
    "core",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "core.tunnel.middleware",
    "django.middleware.security.SecurityMiddleware",
    "api.middleware.api_addresses",
    "corsheaders.middleware.CorsMiddleware",
    "core.middleware.CompressionMiddleware",
    "core.middleware.StaticFilesMiddleware",
    "csp.middleware.CSPMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "core.middleware.FormKeysMiddleware",
    "core.middleware.SavedDraftMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.middleware.RefusalMiddleware",
    "core.middleware.TimeZoneMiddleware",
]

# A wheel carries the templates and the guides inside this package; a checkout has them beside it.
_root = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
GUIDES_DIR = _root / "docs/guides"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_root / "templates"],
        "OPTIONS": {
            "loaders": [
                (
                    "template_partials.loader.Loader",
                    [("django.template.loaders.cached.Loader", ["core.loader.Loader"])],
                )
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "campaigns.access.context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "template_partials.templatetags.partials",
                "core.templatetags.ui",
                "campaigns.templatetags.emblems",
                "campaigns.templatetags.navigation",
                "characters.templatetags.sheets",
                "sessions.templatetags.play",
                "story.templatetags.story",
            ],
        },
    }
]

DATABASES = {"default": environment.database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    "limits": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "limits",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    },
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

AUTH_USER_MODEL = "campaigns.User"
AUTH_PASSWORD_VALIDATORS = [{"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"}]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
# Cookies ignore ports: other Django sites on localhost must not log the GM out.
SESSION_COOKIE_NAME = "trash_session"
SESSION_COOKIE_AGE = 90 * 24 * 3600
SESSION_ENGINE = "core.browser_sessions"

LANGUAGE_CODE = environment.language()
LANGUAGES = environment.LANGUAGES
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"
MACHINE_TZ = os.environ.get("TZ")  # Django is about to overwrite it with TIME_ZONE.

STATIC_URL = f"/static/{RELEASE}/"  # After an upgrade, a browser must not use the files that it has kept.
SERVESTATIC_USE_FINDERS = True  # no collectstatic step to forget

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    },
}

# An overlay is a page of another origin. The API reads no cookie, so any may call it.
CORS_URLS_REGEX = "^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key", "last-event-id"]
CORS_EXPOSE_HEADERS = ["retry-after"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "without_tokens"}},
    "formatters": {"without_tokens": {"class": "core.logs.WithoutTokens"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    # httpx logs the address of each request, and a webhook's is a secret.
    "loggers": {name: {"level": "ERROR"} for name in ("django", "httpx", "httpcore")},
}
