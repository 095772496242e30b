"""Measurements, each run as `python -m benchmarks.NAME`. The map services are only ever simulated."""

import os

os.environ.update(DINECAST_NOMINATIM_URL="off", DINECAST_OVERPASS_URL="off", DINECAST_OVERTURE_URL="off")
