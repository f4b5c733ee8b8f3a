from api.models.token import Token
from api.models.webhook import Message, Subject, Webhook

__all__ = ["Message", "Subject", "Token", "Webhook"]
