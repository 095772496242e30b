"""Overture's catalogue and files, simulated on loopback, with range requests and a count of the bytes."""

import io
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import polars as pl
from aiohttp import web

from tests.support.fake_osm import CENTRE

RELEASE = "2026-09-23.1"
FOLDER = f"release/{RELEASE}/theme=places/type=place"
THAI = "restaurant/asian_restaurant/thai_restaurant"


def record(number, name, north_km=0.0, east_km=0.0, category="restaurant", confidence=0.98, **more):
    """An invented place near `CENTRE`, as a row of Overture's Parquet."""
    y, x = CENTRE[0] + north_km / 111.2, CENTRE[1] + east_km / 62.7
    hierarchy = ["food_and_drink", *category.split("/")]
    return {
        "id": f"gers-{number}",
        "bbox": {"xmin": x, "xmax": x, "ymin": y, "ymax": y},
        "names": {"primary": name},
        "taxonomy": {"primary": hierarchy[-1], "hierarchy": hierarchy},
        "confidence": confidence,
        **more,
    }


def parquet(rows, row_group_size=None):
    frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, infer_schema_length=None)
    corners = pl.Struct(dict.fromkeys(("xmin", "xmax", "ymin", "ymax"), pl.Float32))
    frame.cast({"bbox": corners}).write_parquet(file := io.BytesIO(), row_group_size=row_group_size)
    return file.getvalue()


@dataclass
class FakeOverture:
    files: dict = field(default_factory=dict)  # bytes or a `web.Response`, by path
    sent: dict = field(default_factory=dict)  # how many bytes, by path
    cut_short: bool = False  # every range but a file's footer
    url: str = ""

    def pointed_at(self, settings):
        return settings.model_copy(update={"overture_url": self.url})

    def publish(self, *parts, row_group_size=None):
        """Make a release, with a file for each list or frame of records, and one of another theme."""
        index = []
        files = {f"{FOLDER}/part-{number}.zstd.parquet": rows for number, rows in enumerate(parts)}
        files[f"release/{RELEASE}/theme=buildings/type=building/part-0.zstd.parquet"] = [record(0, "House")]
        for path, rows in files.items():
            self.files[path] = parquet(rows, row_group_size)
            box = pl.read_parquet(self.files[path], columns=["bbox"]).unnest("bbox")
            bounds = box.select(pl.col("xmin", "ymin").min(), pl.col("xmax", "ymax").max()).row(0, named=True)
            s3 = {"href": f"s3://overturemaps-us-west-2/{path}"}
            assets = {"aws": {"href": f"{self.url}/elsewhere/{path}", "alternate": {"s3": s3}}}
            index.append({"type": "Feature", "collection": None, "bbox": bounds, "assets": assets})
        pl.DataFrame(index).write_parquet(file := io.BytesIO())
        self.files[f"{RELEASE}/collections.parquet"] = file.getvalue()
        self.files["catalog.json"] = f'{{"type": "Catalog", "latest": "{RELEASE}"}}'.encode()

    async def answer(self, request):
        path = request.match_info["path"]
        self.sent.setdefault(path, 0)
        if not isinstance(whole := self.files.get(path), bytes):
            return web.Response(status=404) if whole is None else whole
        if request.method == "HEAD":
            return web.Response(body=whole)
        start, stop, _ = request.http_range.indices(len(whole))
        body = whole[start : start + 10 if self.cut_short and stop < len(whole) else stop]
        self.sent[path] += len(body)
        if "Range" not in request.headers:
            return web.Response(body=body)
        span = f"bytes {start}-{stop - 1}/{len(whole)}"
        return web.Response(body=body, status=206, headers={"Content-Range": span})


@asynccontextmanager
async def serve_overture(*parts, **options):
    overture = FakeOverture()
    app = web.Application()
    app.add_routes([web.get("/{path:.*}", overture.answer)])
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        overture.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        overture.publish(*parts, **options)
        yield overture
    finally:
        await runner.cleanup()
