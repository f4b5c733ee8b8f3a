from django.urls import path

from api import views

urlpatterns = [
    path("connections/", views.connections, name="connections"),
    path("connections/tokens/<int:pk>/revoke/", views.revoke, name="revoke_token"),
]
