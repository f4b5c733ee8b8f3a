from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.views import accounts, phones, recovery

urlpatterns = [
    path("accounts/login/", accounts.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", accounts.sign_up, name="sign_up"),
    path("accounts/password/", recovery.forgotten, name="forgotten_password"),
    path("accounts/password/<str:token>/", recovery.new_password, name="new_password"),
    path("accounts/me/", accounts.account, name="account"),
    path("accounts/me/invite/", accounts.invite, name="invite"),
    path("accounts/me/delete/", accounts.delete_account, name="delete_account"),
    path("computer/phones/", phones.switch, name="switch_phones"),
    path("computer/phones/stream/", phones.stream, name="phones_stream"),
    path("computer/tunnel/", phones.switch_tunnel, name="switch_tunnel"),
]
