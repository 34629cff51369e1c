"""Any study once for each value of a column: ``--by``."""

#: The tables that such a result has beside the study's own.
PARTS, DIFFERENCES, COLUMNS = "parts", "part_differences", "part_columns"
