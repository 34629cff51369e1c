"""What the page asks. flows/page/src/api.ts has the same shapes. It is no public API."""

from base64 import b64encode
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, Response
from fastapi.responses import StreamingResponse

from polyseme.errors import InputError
from polyseme.readers.labels import label_key
from polyseme_analyzer.mapping.requests import NeighboursRequest
from polyseme_flows.explore.colouring import colouring, first_choice
from polyseme_flows.explore.concordance import Order, line, ordered, passage
from polyseme_flows.explore.library import Library, Offer
from polyseme_flows.explore.typed import Typed
from polyseme_flows.explore.view import Pane, View
from polyseme_flows.steps.substitutes import caveat

Answer = dict[str, Any]
Whole = Annotated[View, Body(embed=True)]
Text = Annotated[str, Body()]

_LINES = 50
_MEDIA = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png"}


def routes(library: Library) -> APIRouter:
    router, typed = APIRouter(), Typed(library)
    _looking(router, library)
    _reading(router, library, typed)
    _keeping(router, library, typed)
    return router


def _looking(router: APIRouter, library: Library) -> None:
    @router.post("/sets")
    def sets() -> Answer:
        opened = library.opened
        return {
            "title": opened.title,
            "opened": [offer.info.name for offer in opened.offers],
            "corpus": opened.corpus,
            "sets": list(map(_described, library.offers())),
        }

    @router.post("/corpus")
    def corpus(view: Whole) -> Answer:
        labelled = library.labelled(view)
        return {
            "name": labelled.uses.corpus,
            "n": len(labelled.uses),
            "columns": list(labelled.columns),
            "colour": first_choice(labelled.labels),
            "edits": [
                {"name": name, "column": edit.column, "value": edit.value, "n": len(edit)}
                for name, edit in labelled.edits.items()
            ],
        }

    @router.post("/shown")
    def shown(view: Whole) -> Answer:
        mask, notes = library.shown(view)
        codes, legend = colouring(library.labelled(view).columns, view.colour, mask)
        entries = [entry._asdict() for entry in legend]
        return {"codes": _packed(codes), "legend": entries, "n": int(mask.sum()), "notes": notes}

    @router.post("/points")
    def points(view: View, pane: Pane) -> Answer:
        plane = library.plane(view, pane)
        return {"points": _packed(plane.points.astype("<f4")), "caption": plane.caption}


def _reading(router: APIRouter, library: Library, typed: Typed) -> None:
    def near(view: View, request: NeighboursRequest) -> list[Answer]:
        labelled, found = library.labelled(view), library.neighbours(request)
        return [
            line(labelled, number, view.colour) | {"cosine": cosine}
            for number, cosine in zip(found["example"], found["cosine"], strict=True)
        ]

    @router.post("/lines")
    def lines(
        view: View, order: Annotated[Order, Body()], start: Annotated[int, Body(ge=0)]
    ) -> Answer:
        labelled, numbers = library.labelled(view), np.array(_chosen(library, view), np.intp)
        if not len(numbers):
            numbers = np.flatnonzero(library.shown(view).mask)
        page = ordered(labelled.uses, numbers, order)[start : start + _LINES].tolist()
        return {"n": len(numbers), "lines": [line(labelled, own, view.colour) for own in page]}

    @router.post("/use")
    def use(view: Whole) -> Answer:
        labelled = library.labelled(view)
        (number,) = labelled.uses.checked([view.use or 0])
        return passage(labelled, number)

    @router.post("/neighbours")
    def neighbours(view: View, pane: Pane) -> list[Answer]:
        return near(
            view, NeighboursRequest(library.offer(pane.set).info.name, pane.layer, view.use)
        )

    @router.post("/typed")
    def landed(view: View, pane: Pane) -> Answer:
        vectors, landings = typed.vectors(view.sentence, pane), typed.landings(view, pane)
        vector = tuple(vectors.layers[pane.layer][0].tolist())
        return {
            "tokens": vectors.alignments[0].tokens,
            "landings": [{"layer": n, "x": x, "y": y} for n, (x, y) in landings.items()],
            "neighbours": near(view, NeighboursRequest(pane.set, pane.layer, vector=vector)),
            "verdict": typed.verdict(view.sentence, pane),
        }

    @router.post("/substitutes")
    def substitutes(view: View, pane: Pane) -> list[Answer]:
        return typed.substitutes(view.sentence, pane)


def _keeping(router: APIRouter, library: Library, typed: Typed) -> None:
    @router.post("/label")
    def label(view: View, column: Text, value: Text) -> str:
        """Answers with the column's name, as a header is read."""
        given = library.labelled(view).uses.labels
        library.edits(view).add(given, column, value, _chosen(library, view))
        return label_key(column)

    @router.post("/undo")
    def undo(view: View, name: Text) -> None:
        library.edits(view).undo(name)

    @router.post("/export")
    def export(view: Whole) -> Response:
        from polyseme_flows.explore.exporting import export

        labelled, opened = library.labelled(view), library.opened
        read = opened.read if labelled.uses.corpus == opened.corpus else None
        return StreamingResponse(export(labelled, read), media_type="text/csv")

    @router.post("/figure")
    def figure(view: View, kind: Text) -> Response:
        from polyseme_flows.explore.figure import Panel, draw

        if kind not in _MEDIA:
            raise InputError(f"a figure is one of {', '.join(_MEDIA)}")
        if not (mask := library.shown(view).mask).any():
            raise InputError("no use is shown, so there is no figure")
        colours = colouring(library.labelled(view).columns, view.colour, mask)
        view.selection = _chosen(library, view)
        panels = [
            Panel(
                pane,
                library.offer(pane.set).info.model.name,
                library.plane(view, pane),
                typed.landings(view, pane) if view.sentence else {},
            )
            for pane in view.panes
        ]
        return Response(draw(view, panels, colours, kind), media_type=_MEDIA[kind])


def _chosen(library: Library, view: View) -> list[int]:
    """Those of the selection that are shown. Nothing is done to a use that cannot be seen."""
    mask = library.shown(view).mask
    return [own for own in library.labelled(view).uses.checked(view.selection) if mask[own]]


def _described(offer: Offer) -> Answer:
    info = offer.info
    untrained = " (untrained)" * (info.settings.random_weights is not None)
    repeated = " (text repeated)" * info.settings.repeat_text
    return {
        "name": info.name,
        "model": info.model.name.partition("@")[0] + untrained + repeated,
        "layers": offer.layers,
        "n": info.rows,
        "targets": info.targets_digest,
        "caveat": caveat(info.model.kind == "decoder"),
    }


def _packed(array: np.ndarray) -> str:
    return b64encode(array.tobytes()).decode()
