from django import template

from desk.sign_in_methods import providers

register = template.Library()
register.simple_tag(providers, name="sign_in_providers")
