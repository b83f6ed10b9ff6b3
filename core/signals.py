from django.dispatch import Signal

# The site has just been filled from a backup or an export, and its original may still be running.
site_restored = Signal()
