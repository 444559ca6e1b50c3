"""ConExp's XML (.cex), versions 1 and 2. Lattices and layouts in it are not needed."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from vrviz_engine.context import Context
from vrviz_engine.readers import limits
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean, quoted

_AGAIN = "Save it again from ConExp, or export it as .cxt"
_BLOCK = 1 << 16


class _ShallowTree(TreeBuilder):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        self._job.limit(self._depth, limits.XML_DEPTH, "levels of XML")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def _parse(text: str, job: Job) -> Element:
    parser = DefusedXMLParser(target=_ShallowTree(job), encoding="utf-8")
    body = text.lstrip()
    try:
        for start in range(0, len(body), _BLOCK):
            job.progress.report("Reading", start / len(body))
            parser.feed(body[start : start + _BLOCK])
        root: Element = parser.close()
    except ParseError as error:
        raise job.refusal(f"the XML is damaged ({error})", _AGAIN) from None
    except DefusedXmlException:
        raise job.refusal("the XML declares entities, which ConExp never does", _AGAIN) from None
    return root


def read_conexp(text: str, job: Job) -> Context:
    contexts = _parse(text, job).findall("Contexts/Context")
    if not contexts:
        raise job.refusal("there is no Context element", _AGAIN)
    if len(contexts) > 1:
        job.notes.append(f"the first of {len(contexts)} contexts")
    if (kind := contexts[0].get("Type", "Binary")).lower() != "binary":
        raise job.refusal(f"the context is {quoted(kind)}, not binary", _AGAIN)
    attributes = contexts[0].findall("Attributes/Attribute")
    objects = contexts[0].findall("Objects/Object")
    places = {each.get("Identifier", str(m)).strip(): m for m, each in enumerate(attributes)}
    if len(places) < len(attributes):
        raise job.refusal("two attributes have one Identifier", _AGAIN)
    names = _names(objects, "object", job)
    rows, columns = [], []
    for g, element in enumerate(objects):
        job.progress.check()
        for cross in element.iterfind("Intent/HasAttribute"):
            identifier = cross.get("AttributeIdentifier", "").strip()
            if identifier not in places:
                cause = f"{quoted(names[g])} has the undeclared attribute {quoted(identifier)}"
                raise job.refusal(cause, _AGAIN)
            rows.append(g)
            columns.append(places[identifier])
    context = Context.from_couples(names, _names(attributes, "attribute", job), rows, columns)
    job.repeats = len(rows) - context.incidences
    return context


def _names(elements: list[Element], noun: str, job: Job) -> list[str]:
    names = [clean(each.findtext("Name", "")) or str(n) for n, each in enumerate(elements, 1)]
    return job.numbered(names, noun)
