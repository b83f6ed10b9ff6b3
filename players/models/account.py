from django.contrib.auth.models import AbstractUser


class Account(AbstractUser):
    """Somebody who signs in. A superuser is one of the site's administrators."""
