"""What FastAPI can't know of the OpenAPI document, such as the installed rule sets' examples."""

from functools import reduce
from operator import or_

from fastapi import FastAPI
from pydantic import TypeAdapter, create_model

from turnpost.api.library import Material
from turnpost.engine import registry
from turnpost.engine.codec import Json
from turnpost.http import problems
from turnpost.service.games import catalogue, materials


class Application(FastAPI):
    def openapi(self) -> Json:
        # This waits for the first request, so that a broken plug-in can't stop the server.
        if self.openapi_schema is None:
            document = super().openapi()
            _label_errors(document["paths"])
            _add_examples(document["paths"])
            _describe_maps(document["paths"], document["components"]["schemas"])
        return super().openapi()


def _label_errors(paths: Json) -> None:
    """FastAPI files a route's errors under the media type of its success."""
    for operation in (one for methods in paths.values() for one in methods.values()):
        for status, answer in operation["responses"].items():
            if status in problems.DOCUMENTED:
                answer["content"] = {problems.MEDIA_TYPE: next(iter(answer["content"].values()))}


def _add_examples(paths: Json) -> None:
    summaries = map(catalogue.summary, registry.names())
    rules = max(summaries, key=lambda one: "examples" in one.orders)
    orders = paths["/api/v1/games/{id}/steps/{step}/orders"]["put"]["requestBody"]["content"]
    orders["application/json"]["example"] = {"orders": rules.orders.get("examples", [])}
    orders["text/plain"]["example"] = "\n".join(rules.examples)
    blue = {"name": "Blue", "bot" if rules.has_bot else "open": True}
    paths["/api/v1/games"]["post"]["requestBody"]["content"]["application/json"]["example"] = {
        "name": "Winter league",
        "rules": rules.name,
        "seats": [{"name": "Red", "email": "red@club.example"}, blue],
        "options": next(iter(rules.options.get("examples", ())), {}),
        "clock": {"limit": "P3D", "on_timeout": "skip", "misses": 3},
    }


def _describe_maps(paths: Json, schemas: Json) -> None:
    models = []
    for name, source in materials.sources("map"):
        models.append(create_model(f"Map of {name}", __base__=(Material, source.model)))
        if text := registry.rule_set(name).page_texts.get("map_file"):
            paths["/api/v1/maps"]["post"]["description"] += f"\n\nFor `{name}`: {text}"
    # The prefix keeps a rule set's models from replacing ours of the same name.
    schemas["Map"] = TypeAdapter(reduce(or_, models)).json_schema(
        mode="serialization", ref_template="#/components/schemas/Map{model}"
    )
    schemas |= {f"Map{name}": part for name, part in schemas["Map"].pop("$defs", {}).items()}
