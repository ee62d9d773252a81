from .points import Point as Point
from .splitting import Piece as Piece
from .target import Target as Target
from .target import TargetLike as TargetLike
from .target import as_target as as_target
