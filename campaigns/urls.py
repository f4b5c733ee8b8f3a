from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns.views import accounts, joining, people

urlpatterns = [
    path("accounts/login/", accounts.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", accounts.sign_up, name="sign_up"),
    path("accounts/me/", accounts.account, name="account"),
    path("accounts/me/invite/", accounts.invite, name="invite"),
    path("accounts/me/delete/", accounts.delete_account, name="delete_account"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("seat/<slug:token>/", joining.return_to_seat, name="return_to_seat"),
    path("c/<slug:slug>/people/", people.people, name="people"),
    path("c/<slug:slug>/people/renew-invitation/", people.renew_link, {"link": "invitation"}, name="renew_invitation"),
    path("c/<slug:slug>/people/renew-screen/", people.renew_link, {"link": "screen"}, name="renew_screen"),
    path("c/<slug:slug>/people/odds/", people.show_odds, name="show_odds"),
    path("c/<slug:slug>/people/seats/<int:pk>/renew/", people.renew_seat, name="renew_seat"),
    path("c/<slug:slug>/people/seats/<int:pk>/remove/", people.renew_seat, {"remove": True}, name="remove_seat"),
    path("c/<slug:slug>/people/co-gms/", people.add_co_gm, name="add_co_gm"),
    path("c/<slug:slug>/people/resign/", people.resign, name="resign"),
    path("c/<slug:slug>/people/co-gms/<int:pk>/", people.change_co_gm, name="change_co_gm"),
]
