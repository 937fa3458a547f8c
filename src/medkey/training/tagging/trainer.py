"""From labelled posts, and what else is at hand, to a model of one of the paper's taggers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from medkey import storage
from medkey.documents import Document
from medkey.lazy import lazy
from medkey.tagging import vocabulary
from medkey.tagging.decoding import LABELS
from medkey.tagging.dictionary import compile_terms
from medkey.tagging.features import LEARNED, PAPER, Features, Lexicon
from medkey.tagging.tagger import as_tagging
from medkey.training import descent
from medkey.training.tagging import helpers, labelling, lessons
from medkey.training.tagging.embedding import Embedding, kept_vocabulary
from medkey.training.tagging.lessons import Lesson
from medkey.training.tagging.network import SHAPES
from medkey.training.tagging.workspace import Workspace, fingerprint
from medkey.training.trained import Progress, Trained, quiet

DEFAULT_LABELS = "bio"
EPOCHS = 20


@dataclass(frozen=True)
class Material:
    """What the features learn from. Whatever is not given comes from the bundled models.

    Attributes:
        unlabelled: Text for the word vectors and for stickiness.
        dictionary: Medical terms, each with one of `dictionary.TYPES`.
        pos: Sentences with `tags`.
        entities: Texts with `entities`, beside those among the labelled posts.
    """

    language: str
    unlabelled: Sequence[Document] = ()
    dictionary: Mapping[str, str] | None = None
    pos: Sequence[Document] = ()
    entities: Sequence[Document] = ()


class Trainer:
    """Trains models on one Material. They share whatever steps they can."""

    def __init__(
        self,
        material: Material,
        seed: int = 0,
        workspace: Workspace | None = None,
        progress: Progress = quiet,
    ) -> None:
        self._material, self._seed, self._progress = material, seed, progress
        self._workspace = workspace or Workspace()

    def blocks(self, posts: Sequence[Document]) -> list[str]:
        """The paper's features, less those that nothing can teach in this language."""
        return [
            name
            for name in PAPER
            if name not in LEARNED or self._examples(name, posts) or name in self._bundled.files
        ]

    def learn(
        self,
        posts: Sequence[Document],
        method: str,
        *,
        labels: str = DEFAULT_LABELS,
        without: Collection[str] = (),
        seed: int | None = None,
    ) -> Trained:
        """A model of `method`, from posts with `spans`. Nothing in it has seen any other label.

        Args:
            labels: One of `decoding.LABELS`.
            without: Features to switch off.
            seed: For the network alone, in place of the Trainer's.
        """
        blocks = [name for name in self.blocks(posts) if name not in without]
        seed, shape = self._seed if seed is None else seed, SHAPES[method]

        def fit() -> Trained:
            taught = self._lessons(posts, blocks, labels == "bio")
            with descent.repeatable(seed):
                network = labelling.fit(
                    shape, taught, LABELS[labels], EPOCHS, f"Training {method}", self._progress
                )
            data: dict[str, Any] = {"network": labelling.exported(network, taught)}
            if shape.head == "crf":
                data["transitions"] = network.by_transition.detach().numpy()
            return Trained({}, data, f"{sum(p.numel() for p in network.parameters()):,} weights")

        inputs = (self._identity, fingerprint(posts), method, labels, blocks, seed)
        network = self._workspace.keep("network", inputs, fit)
        learned = {name: self._helper(name, posts, posts) for name in LEARNED if name in blocks}
        parameters = {
            "language": self._material.language,
            "head": shape.head,
            "labels": labels,
            "blocks": blocks,
        } | {f"{name}_classes": helper.parameters["classes"] for name, helper in learned.items()}
        data = {name: helper.data["network"] for name, helper in learned.items()}
        summary = (
            f"A network of {network.summary} with {labels} labels, over the features"
            f" {', '.join(f'`{name}`' for name in blocks)}; vectors for"
            f" {len(self._arrays['words']):,} words. It holds hashes and numbers, and no text."
        )
        return Trained(parameters, {**self._arrays, **data, **network.data}, summary)

    def _helper(self, name: str, posts: Sequence[Document], seen: Sequence[Document]) -> Trained:
        """The tagger behind a LEARNED feature. Of the posts' own labels it sees those of `seen`.

        Without examples of the user's, it learns from the posts as the bundled tagger marks them.
        """
        language = self._material.language
        every = self._examples(name, posts)
        examples = self._examples(name, seen) or every

        def fit() -> Trained:
            taught = examples or helpers.marked_by(self._bundled, name, posts)
            classes = helpers.classes(name, every or taught)
            with descent.repeatable(self._seed):
                return helpers.learn(name, taught, classes, self._arrays, language, self._progress)

        inputs = (self._identity, fingerprint(examples), fingerprint(every or posts))
        return self._workspace.keep(name, inputs, fit)

    def _examples(self, name: str, posts: Sequence[Document]) -> Sequence[Document]:
        if name == "pos":
            return self._material.pos
        own = posts if any(post.entities for post in posts) else ()
        return [*own, *self._material.entities]

    @lazy
    def _identity(self) -> object:
        material = self._material
        texts = map(fingerprint, (material.unlabelled, material.pos, material.entities))
        return material.language, self._seed, material.dictionary, *texts

    @lazy
    def _bundled(self) -> storage.Model:
        folders = (storage.bundled(m, self._material.language) for m in ("weighted-bilstm", "post"))
        return storage.open_model(next(folder for folder in folders if folder.is_dir()))

    @lazy
    def _arrays(self) -> dict[str, Any]:
        language, unlabelled = self._material.language, self._material.unlabelled

        if unlabelled:
            arrays = kept_vocabulary(
                unlabelled, language, Embedding(), self._seed, self._workspace, self._progress
            )
        else:
            arrays = {name: self._bundled.array(name) for name in vocabulary.FILES}
        if (terms := self._material.dictionary) is None:
            return arrays | {"dictionary": self._bundled.array("dictionary")}
        return arrays | {"dictionary": compile_terms(terms, language)}

    def _lessons(self, posts: Sequence[Document], blocks: list[str], begins: bool) -> list[Lesson]:
        """A recogniser is too often right about the posts that it learned from. So each half of
        the posts gets its `entity` feature from a recogniser that learned from the other half."""
        taught = []
        for half, other in ((posts[::2], posts[1::2]), (posts[1::2], posts[::2])):
            learned = (name for name in LEARNED if name in blocks)
            networks: dict[str, Any] = {
                name: self._helper(name, posts, other).data["network"] for name in learned
            }
            lexicon = Lexicon(self._arrays, {n: as_tagging(x) for n, x in networks.items()})
            for batch, passages in lessons.read(half, self._material.language):
                spans = lessons.token_spans(batch, passages, lambda d: [(*s, 0) for s in d.spans])
                taught += lessons.split(
                    passages,
                    features=Features(lexicon, passages).matrix(blocks),
                    labels=lessons.token_labels(spans, len(passages), begins),
                )
        return taught
