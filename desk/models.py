from desk.imports.models import ColumnChoices, Import, Upload

__all__ = ["ColumnChoices", "Import", "Upload"]
