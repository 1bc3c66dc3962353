import netmine as nm
from netmine.cli.inputs import DatabaseInput
from netmine.cli.kernel_choice import KernelChoice
from netmine.cli.output import Output
from netmine.cli.validation import Solver, Validation


def classify(
    data: DatabaseInput,
    choice: KernelChoice,
    validation: Validation,
    output: Output,
    solver: Solver = "auto",
) -> None:
    """Cross-validate a classifier of graphs or molecules.

    The default is a support vector machine on the optimal assignment kernel, with Tanimoto
    normalisation. -o writes each graph's held-out prediction.
    """
    model = nm.learn.GraphClassifier(solver=solver, random_state=validation.seed)
    model.set_params(kernel=choice.build(model.default_kernel()))
    validation.run(data.load(), model, output)
