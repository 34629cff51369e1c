"""Maps of a set's uses, and their nearest neighbours. What takes time is kept in the store."""

from polyseme.analyses import Analysis, Context, Findings
from polyseme.progress import OnProgress
from polyseme_analyzer.mapping.requests import (
    NeighboursRequest,
    PlacingRequest,
    ProjectionRequest,
    UsesRequest,
)


def _uses(request: UsesRequest, context: Context, on_progress: OnProgress) -> Findings:
    """The texts, targets and labels behind a set."""
    from polyseme_analyzer.mapping.uses import list_uses

    return list_uses(context.store, request, on_progress)


def _projection(request: ProjectionRequest, context: Context, on_progress: OnProgress) -> Findings:
    """Each use as a point in a plane, by PCA or t-SNE, aligned from layer to layer."""
    from polyseme_analyzer.mapping.projection import project

    return project(context.store, request, on_progress)


def _placing(request: PlacingRequest, context: Context, on_progress: OnProgress) -> Findings:
    """Where a new use lands on a projection that was computed before."""
    from polyseme_analyzer.mapping.projection import place

    return place(context.store, request)


def _neighbours(request: NeighboursRequest, context: Context, on_progress: OnProgress) -> Findings:
    """The uses that are nearest, by cosine in the full space, to one of them or to a vector."""
    from polyseme_analyzer.mapping.neighbours import nearest

    return nearest(context.store, request, on_progress)


USES = Analysis("uses", UsesRequest, _uses)
PROJECTION = Analysis("projection", ProjectionRequest, _projection)
PLACING = Analysis("placing", PlacingRequest, _placing)
NEIGHBOURS = Analysis("neighbours", NeighboursRequest, _neighbours)
