"""Turns the `text` column of a CSV file into typed rows, many at once.

Usage: python examples/extract.py MODEL CSV_FILE
"""

import csv
import sys
from pathlib import Path

from pydantic import BaseModel, Field

from llamacffi import Model, Sampler


class Order(BaseModel):
    item: str = Field(max_length=40)
    quantity: int = Field(ge=1, le=10_000)
    city: str = Field(max_length=40)


TASK = "Give the order's item, quantity and city as JSON."


def main(path: str, table: str) -> None:
    with Path(table).open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    with Model(path) as model:
        context = model.context()
        jobs = [
            context.chat(
                [{"role": "user", "content": f"{TASK}\n\n{text}"}],
                json_schema=Order,
                sampler=Sampler(temperature=0),
            )
            for text in texts
        ]
        for job in jobs:
            order: Order = job.result().parsed
            print(order.model_dump_json())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
