import pytest

from core.network import is_at_the_computer

DIRECT = {"REMOTE_ADDR": "127.0.0.1", "HTTP_HOST": "127.0.0.1:8000", "SERVER_PORT": "8000"}


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost:8000", "LOCALHOST:8000", "[::1]:8000"])
def test_a_browser_on_the_computer_is_at_it(rf, host):
    assert is_at_the_computer(rf.get("/", **DIRECT | {"HTTP_HOST": host}))


@pytest.mark.parametrize(
    "sign",
    [
        {"REMOTE_ADDR": "192.168.1.20"},
        {"HTTP_HOST": "192.168.1.7:8000"},
        {"HTTP_HOST": "rebound.example:8000"},
        {"HTTP_HOST": "localhost.example:8000"},
        {"HTTP_HOST": "localhost:9000"},
        {"HTTP_HOST": "localhost"},
        {"HTTP_HOST": ""},
        {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_X_FORWARDED_PROTO": "https"},
        {"HTTP_FORWARDED": "for=unknown"},
        {"HTTP_X_REAL_IP": "192.0.2.1"},
        {"HTTP_CF_CONNECTING_IP": "192.0.2.1"},
        {"HTTP_VIA": "1.1 proxy"},
    ],
    ids=str,
)
def test_one_sign_of_another_device_or_of_a_proxy_is_enough(rf, sign):
    assert not is_at_the_computer(rf.get("/", **DIRECT | sign))


def test_no_browser_speaks_http_1_0(rf):
    request = rf.get("/", **DIRECT)
    request.scope = {"http_version": "1.0"}
    assert not is_at_the_computer(request)


def test_nobody_is_at_a_hosted_server(rf, settings):
    settings.HOSTS = ["localhost"]
    assert not is_at_the_computer(rf.get("/", **DIRECT))


def test_the_computers_page_is_linked_and_opens_only_there(gm, settings):
    assert "/computer/" in gm.get("/").text
    assert str(settings.DATA_DIR) in gm.get("/computer/").text
    assert "/computer/" not in gm.get("/", REMOTE_ADDR="192.168.1.20").text
    assert gm.get("/computer/", REMOTE_ADDR="192.168.1.20").status_code == 403
