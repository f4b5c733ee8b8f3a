from django.contrib.auth.views import LogoutView
from django.urls import path

from campaigns import views

urlpatterns = [
    path("login/", views.log_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("signup/", views.sign_up, name="sign_up"),
]
