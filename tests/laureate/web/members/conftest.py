import pytest

from players.models import Club


@pytest.fixture
def with_mail(settings):
    settings.EMAIL_URL = "memorymail://"
    settings.ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
    settings.ACCOUNT_LOGIN_METHODS = {"username", "email"}
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
    settings.ACCOUNT_LOGIN_BY_CODE_ENABLED = True
    settings.ACCOUNT_REAUTHENTICATION_METHODS = ["password", "code"]
    Club(name="Harbour", open_signup=True).save()
