"""Every setting, read from the environment or `.env`. `.env.example` describes them."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from core.files.folder import DataFolder

OFF = "off"  # in place of a map service's address, or of the encoder
OVERTURE_URL = "https://stac.overturemaps.org"

# The main server comes second, since it asks to be spared regular use and the first invites any.
_OVERPASS_URLS = (
    "https://overpass.private.coffee/api/interpreter",
    "https://overpass-api.de/api/interpreter",
)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DINECAST_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN", exclude=True)
    data_dir: Path = Path("data")
    prefix: str = Field(default="!", min_length=1, max_length=5)
    operators: Annotated[frozenset[int], NoDecode] = frozenset()

    retrain_after: int = Field(default=25, ge=1)  # new ratings
    retrain_cooldown_minutes: float = Field(default=10, ge=0)

    encoder: str = "Xenova/all-MiniLM-L6-v2"

    base_model: str = "openai-community/gpt2"
    review_workers: int = Field(default=1, ge=1, le=8)
    review_queue: int = Field(default=12, ge=1)

    nominatim_url: str = "https://nominatim.openstreetmap.org"
    overpass_url: str = " ".join(_OVERPASS_URLS)  # tried in turn
    overture_url: str = OVERTURE_URL
    map_refresh_days: int = Field(default=90, ge=0, le=3650)  # 0 is never
    contact: str = ""  # goes in the User-Agent, so that those two services can reach the operator

    @field_validator("operators", mode="before")
    @classmethod
    def _split_ids(cls, ids: object) -> object:
        return ids.replace(",", " ").split() if isinstance(ids, str) else ids

    @property
    def overpass_urls(self) -> list[str]:
        return [] if self.overpass_url == OFF else self.overpass_url.split()

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.data_dir)
