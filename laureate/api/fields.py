"""What requests and replies are made of."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any, TypeVar

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _, gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.settings import api_settings

from core.counters import LARGEST_ID
from ladder.actions.naming import AccountId, Given
from ladder.kinds.checks import EARLIEST
from ladder.kinds.columns import Result
from ladder.kinds.fields import Field
from ladder.models.external_id import LONGEST_ACCOUNT_ID
from players.spelling import LONGEST_NAME

LONGEST_TEXT = 200
BY_ID, BY_EXTERNAL_ID = "id:", "external_id:"  # No slug has a colon.
LATEST = datetime(9000, 1, 1, tzinfo=UTC)

Values = dict[str, Any]
Output = serializers.Serializer[Any]

Shape = TypeVar("Shape", bound=type[Output])
OPTIONAL: Values = {"required": False, "allow_null": True}
TEXT_SCHEMA: Values = {"type": "string", "pattern": r"^[^\x00]*$"}


class Input(serializers.Serializer[Any]):
    """Refuses what Django REST framework would let pass: unknown fields, and mistaken types."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            errors = {
                name: [problem]
                for name, value in data.items()
                if (problem := self._problem(name, value))
            }
            if errors:
                raise serializers.ValidationError(errors)
        return super().to_internal_value(data)

    def _problem(self, name: str, value: Any) -> str:
        if name not in self.fields:
            message = _("There is no such field. There are: %s.")
            return message % (", ".join(self.fields) or _("none"))
        match self.fields[name], value:
            case AccountIdField(), int():
                pass
            case serializers.CharField(), int() | float():
                return _("This must be text, in quotes.")
            case serializers.FloatField(), bool():
                return _("This must be a number.")
            case serializers.BooleanField(), int() | float() if not isinstance(value, bool):
                return _("This must be true or false.")
        return ""


class Query(Input):
    """The parameters in an address."""

    def to_internal_value(self, data: QueryDict) -> Any:
        # As a plain dictionary, a parameter that is left out is never read as false or empty.
        values: Values = {}
        for name, given in data.lists():
            is_list = isinstance(self.fields.get(name), serializers.ListField)
            if len(given) > 1 and not is_list:
                raise serializers.ValidationError({name: [_("Give this only once.")]})
            values[name] = given if is_list else given[0]
        return super().to_internal_value(values)


class Body(Input):
    def run_validation(self, data: Any = empty) -> Any:
        if data is None and self.parent is None:
            message = _("The body must be a JSON object.")
            raise serializers.ValidationError({api_settings.NON_FIELD_ERRORS_KEY: [message]})
        return super().run_validation(data)


@extend_schema_field(TEXT_SCHEMA)
class Text(serializers.CharField):
    """Taken as it is sent. Its schema owns up to the refusal of NUL, which `CharField` makes."""

    def __init__(self, help_text: str | None = None, **options: Any) -> None:
        options.setdefault("max_length", LONGEST_TEXT)
        super().__init__(help_text=help_text, trim_whitespace=False, **options)


def whole(highest: int = LARGEST_ID, lowest: int = 0, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=lowest, max_value=highest, **options)


def confirm_field() -> serializers.BooleanField:
    """For a write that may ask first. `writes` takes the answer."""
    advice = "Goes ahead even if that takes played matches out of a bracket. A 409 names them."
    return serializers.BooleanField(required=False, help_text=advice)


class Moment(serializers.DateTimeField):
    """Read in the club's zone unless it has an offset, and shown in UTC."""

    time_of_bare_date = time.min

    def to_internal_value(self, value: Any) -> datetime:
        with suppress(TypeError, ValueError):
            value = datetime.combine(date.fromisoformat(value), self.time_of_bare_date)
        try:
            moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        except (TypeError, ValueError):
            message = _("Write a time like 2025-03-01T19:30:00Z, or a date like 2025-03-01.")
            raise serializers.ValidationError(message) from None
        return self.in_range(moment if moment.tzinfo else timezone.make_aware(moment))

    def in_range(self, moment: datetime) -> datetime:
        if not EARLIEST <= moment <= LATEST:
            message = _("Check the year: %d cannot be right.")
            raise serializers.ValidationError(message % moment.year)
        return moment.astimezone(UTC)

    def default_timezone(self) -> Any:
        return UTC


@extend_schema_field({"type": "string", "anyOf": [{"format": "date-time"}, {"format": "date"}]})
class From(Moment):
    """One end of a span of time. However far off it is, it just takes in everything."""

    def in_range(self, moment: datetime) -> datetime:
        return min(max(moment, EARLIEST), LATEST).astimezone(UTC)


class Until(From):
    time_of_bare_date = time.max


@extend_schema_field(
    {
        "oneOf": [
            TEXT_SCHEMA | {"minLength": 1, "maxLength": LONGEST_ACCOUNT_ID},
            {"type": "integer"},
        ]
    }
)
class AccountIdField(Text):
    """Many games number their accounts, so 81 is taken for "81"."""

    def __init__(self, help_text: str, **options: Any) -> None:
        super().__init__(help_text, max_length=LONGEST_ACCOUNT_ID, **options)


class AccountIdSerializer(Body):
    external_id = AccountIdField("The id that you gave the player.")
    name = Text(
        "With `create_players`, a new id makes a player of this name.",
        max_length=LONGEST_NAME,
        required=False,
    )


class NameOrId(serializers.Field[Any, Any, Any, Any]):
    """Names a player in any body. JSON's own types tell the ways apart, so "1984" is a name."""

    default_error_messages = {
        "invalid": gettext_lazy(
            "Give a name as text, an id as a number, or an object with “external_id”."
        )
    }

    def __init__(self, **options: Any) -> None:
        options.setdefault(
            "help_text",
            "A name as text, an id as a number, or the player's external id.",
        )
        super().__init__(**options)

    def to_internal_value(self, data: Any) -> Given:
        if isinstance(data, str) and data.startswith(BY_EXTERNAL_ID):
            # As in an address. Taken for a new player's name, it would publish the id.
            data = {"external_id": data.removeprefix(BY_EXTERNAL_ID)}
        if isinstance(data, str):
            return str(Text().run_validation(data))
        if isinstance(data, dict):
            account = AccountIdSerializer().run_validation(data)
            return AccountId(account["external_id"], account.get("name", ""))
        if isinstance(data, bool) or not isinstance(data, int | float):
            self.fail("invalid")
        return int(whole(lowest=1).run_validation(data))


class PlayerParameter(Text):
    """Names a player in a query, for `player_asked_for`."""

    def __init__(self, purpose: str = "", **options: Any) -> None:
        ways = "A slug, a name, `id:12` or `external_id:…`."
        longest = len(BY_EXTERNAL_ID) + LONGEST_ACCOUNT_ID
        super().__init__(f"{ways} {purpose}".strip(), max_length=longest, **options)


class ResultField(serializers.ChoiceField):
    WORDS = {Result.WIN: "win", Result.DRAW: "draw", Result.LOSS: "loss", Result.NONE: "none"}

    def __init__(self, **options: Any) -> None:
        super().__init__(list(self.WORDS.values()), **options)

    def to_representation(self, value: Any) -> str:
        return self.WORDS[value]


class TextOrNull(serializers.CharField):
    """The database's empty text, which a reply shows as null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: Any) -> Any:
        return value or None


FIELD_CLASSES = {int: serializers.IntegerField, float: serializers.FloatField, datetime: Moment}


def request_field(field: Field) -> Any:
    if field.type is bool:
        return serializers.BooleanField(required=False)
    if field.type is str and field.choices:
        return serializers.ChoiceField(list(field.choices), **OPTIONAL)
    if field.longest:
        return Text(max_length=field.longest, allow_blank=True, **OPTIONAL)
    limits = {"min_value": field.lowest, "max_value": field.highest} if field.highest else {}
    return FIELD_CLASSES.get(field.type, Text)(**limits | OPTIONAL)


def reply_field(field: Field) -> Any:
    if field.type is bool:
        return serializers.BooleanField()
    return TextOrNull() if field.type is str else FIELD_CLASSES[field.type](allow_null=True)


def with_fields(
    declared: Iterable[Field], make: Callable[[Field], Any]
) -> Callable[[Shape], Shape]:
    """Gives a serializer those of the kinds' fields that it does not spell out itself."""

    def extend(shape: Shape) -> Shape:
        for field in declared:
            if field.is_typed:
                shape._declared_fields.setdefault(field.name, make(field))
        return shape

    return extend
