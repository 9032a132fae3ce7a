from .choices import AS_FOUND as AS_FOUND
from .choices import Choices as Choices
from .floats import read_floats as read_floats
from .roles import read_table as read_table
from .table import Purpose as Purpose
from .table import Table as Table
