"""Settles with one answer which half of a symmetric graph is which. Run make_data.py first."""

import pandas as pd

import iteralign

result = iteralign.align("atlas.csv", "specimen.csv")
print(result)
print(result.ambiguities.head(3))

# The file stands for looking at one cell under the microscope.
neuron = result.questions["source"][0]
cell = pd.read_csv("microscope.csv", index_col="source")["target"][neuron]
print(f"{neuron} is {cell}")

result = result.answer({neuron: cell})
print(result)
result.matches.to_csv("matches.csv", index=False)
