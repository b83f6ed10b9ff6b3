"""Tags that remember what they gave."""

import pytest
from django.core.paginator import Paginator
from django.template import Context, Engine, RequestContext
from django.test import RequestFactory
from django.utils import translation

from players.models import Player

pytestmark = pytest.mark.usefixtures("page_cache")


def drawing(source):
    tags = [f"laureate.web.templatetags.{name}" for name in ("remembering", "fragments", "rows")]
    template = Engine(builtins=tags).from_string(source)
    return lambda address="/", **values: template.render(
        RequestContext(RequestFactory().get(address), values)
    )


def test_constant_tags_give_what_djangos_own_would(settings):
    source = "{% translate 'Sign in' %} {% static 'a&b.css' %} {% url 'player' slug %}"
    ours = drawing(source)
    djangos = Engine(builtins=["django.templatetags.i18n", "django.templatetags.static"])
    seen = set()
    for language, settings.STATIC_URL, slug in [("en", "/a/", "ann"), ("ru", "/b/", "bo")] * 2:
        with translation.override(language):
            seen.add(drawn := ours(slug=slug))
            assert drawn == djangos.from_string(source).render(Context({"slug": slug}))
    assert len(seen) == 2


def test_a_kept_block_sees_only_what_it_names_and_follows_its_columns():
    draw = drawing("{% kept pairs %}{{ pairs.0.0 }} {{ pairs.0.1 }}{{ user }}{% endkept %}")
    assert [
        draw(pairs=[(Player(pk=1, name=name), place)], user="secret")
        for name, place in [("Ann", 1), ("<Anna>", 1), ("<Anna>", 2)]
    ] == ["Ann 1", "&lt;Anna&gt; 1", "&lt;Anna&gt; 2"]


def test_the_pager_keeps_the_query_and_follows_the_number_of_pages():
    draw = drawing("{% pager page anchor='#games' %}")

    def second_of(pages):
        return draw('/?q=a"b&page=2', page=Paginator(range(pages), 1).get_page(2))

    assert 'rel="next" href="?q=a%22b&amp;page=3#games"' in second_of(3)
    assert 'rel="prev" href="?q=a%22b&amp;page=1#games"' in second_of(2)
    assert 'rel="next"' not in second_of(2)
    assert second_of(1) == ""
