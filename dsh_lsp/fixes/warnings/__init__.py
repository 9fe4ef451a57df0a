"""The fixes for warnings that take a guess at what the author meant."""

from dsh_lsp.fixes.scene import Fixer
from dsh_lsp.fixes.warnings import blanks, charts, figures, options

FIXERS: dict[type, Fixer] = blanks.FIXERS | charts.FIXERS | figures.FIXERS | options.FIXERS
