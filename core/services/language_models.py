"""Load the models that read requests, in the background, so that the bot starts and answers without them."""

import logging
import threading
from collections.abc import Iterator, Sequence
from time import perf_counter
from weakref import WeakSet

from core.language.tagger import load_model
from core.places.catalog import Catalog
from core.ranking.meaning import MeaningIndex
from core.settings import OFF
from core.text.embeddings import Embeddings
from core.text.encoder import SentenceEncoder, embeddings_file, fetch

log = logging.getLogger(__name__)

_PATIENCE_S = 10  # from the start of an attempt: how long requests wait for the download
_RETRY_S = 900


class LanguageLoader:
    """Its threads are daemons, since a download cannot be cancelled and must not hold up a stop."""

    def __init__(self, encoder: str) -> None:
        self._encoder = encoder
        self._meanings: MeaningIndex | None = None
        self._attempt: threading.Thread | None = None
        self._began = 0.0
        self._working = threading.Lock()  # held while ONNX Runtime works in the background
        self._stopped = False
        self._embedded: WeakSet[Catalog] = WeakSet()
        self._places = Catalog(())

    def start(self, places: Catalog) -> None:
        """Begin to load the models, and then to embed these places."""
        if self._encoder != OFF:
            attempt = threading.Thread(target=self._load, name="language models", daemon=True)
            self._places, self._began = places, perf_counter()
            attempt.start()
            self._attempt = attempt

    def stop(self) -> None:
        """Wait for the step under way: ONNX Runtime aborts if Python exits under it."""
        self._stopped = True
        with self._working:
            pass

    def get(self, patience_s: float = _PATIENCE_S) -> MeaningIndex | None:
        """Return the index, once the attempt ends or is that old. None while the encoder is missing."""
        if self._attempt and not self._meanings:
            if not self._attempt.is_alive() and perf_counter() - self._began > _RETRY_S:
                self.start(self._places)
            else:
                self._attempt.join(max(0, self._began + patience_s - perf_counter()))
        return self._meanings

    def closest(self, words: str, texts: Sequence[str], least: float) -> list[str]:
        """Return the texts whose cosine with the words is at least that, the closest first.

        The texts' vectors are kept, so they must be the bot's own. There are none without the encoder.
        """
        if not (meanings := self.get()):
            return []
        with self._working:
            cosines = meanings.embeddings.embed(texts) @ meanings.encoder.embed([words])[0]
        return [texts[at] for at in (-cosines).argsort() if cosines[at] >= least]

    def closest_of_own(self, words: str, texts: Sequence[str], least: float) -> str | None:
        """As `closest`, for members' texts, whose vectors are not kept. It gives only the closest."""
        if not (texts and (meanings := self.get())):
            return None
        cosines = meanings.encoder.embed(texts) @ meanings.encoder.embed([words])[0]
        return texts[cosines.argmax()] if cosines.max() >= least else None

    def embed(self, places: Catalog) -> None:
        """Have any of these places that are new embedded in the background."""
        if self._meanings and places not in self._embedded:
            self._embedded.add(places)
            batches = self._meanings.embed_listings(places)
            threading.Thread(
                target=self._work_through, args=[batches], name="embeddings", daemon=True
            ).start()

    def _load(self) -> None:
        try:
            files = fetch(self._encoder)
            with self._working:
                if self._stopped:
                    return
                load_model()
                encoder = SentenceEncoder(*files)
                meanings = MeaningIndex(Embeddings(encoder, embeddings_file(files[0])))
                next(meanings.embed_listings(self._places), None)  # a small map is then whole at once
            self._meanings = meanings
        except Exception as error:  # the hub, ONNX Runtime and tokenizers share no narrower class
            reason = str(error).partition("\n")[0]
            log.warning(
                "Reading requests without the encoder %s (DINECAST_ENCODER): %s", self._encoder, reason
            )
        self.embed(self._places)

    def _work_through(self, batches: Iterator[None]) -> None:
        while True:
            with self._working:
                if self._stopped or next(batches, "done"):
                    return
