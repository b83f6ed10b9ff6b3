from desk.honours.models import Bookmark, FinalPlace, RecordBook
from desk.imports.models import ColumnChoices, Import, SheetCopy, Upload

__all__ = ["Bookmark", "ColumnChoices", "FinalPlace", "Import", "RecordBook", "SheetCopy", "Upload"]
