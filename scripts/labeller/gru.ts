import { logistic } from "../../src/maths/logistic.ts";
import type { Random } from "../../src/maths/random.ts";
import { Parameter } from "./parameter.ts";

export interface GruPass {
  states: Float32Array[];
  /** Takes each state's gradient, and adds to the weights' and the inputs'. */
  back(stateGradients: Float32Array[], inputGradients: Float32Array[]): void;
}

/**
 * One direction of ONNX's GRU with `linear_before_reset`, gates in its order:
 * z = σ(Wz·x + Rz·h + bz), r = σ(Wr·x + Rr·h + br), n = tanh(Wn·x + bn + r·(Rn·h)), h' = (1 − z)·n + z·h.
 */
export class Gru {
  readonly input: Parameter;
  readonly recurrent: Parameter;
  readonly bias: Parameter;

  constructor(
    inputs: number,
    readonly size: number,
    random: Random,
  ) {
    this.input = new Parameter(3 * size, inputs, 1 / Math.sqrt(inputs), random);
    this.recurrent = new Parameter(3 * size, size, 0.5 / Math.sqrt(size), random);
    this.bias = new Parameter(3 * size, 1, 0, random);
    // The units start with memories from under one sentence to about ten.
    for (let unit = 0; unit < size; unit++) this.bias.values[unit] = -1.5 + (4 * unit) / size;
  }

  run(inputs: Float32Array[]): GruPass {
    const { size } = this;
    let state = new Float32Array(size);
    const steps = inputs.map((input) => {
      const before = state;
      const gates = this.bias.values.slice();
      const carried = new Float32Array(3 * size);
      this.input.apply(input, gates);
      this.recurrent.apply(before, carried);
      state = new Float32Array(size);
      for (let z = 0, r = size, n = 2 * size; z < size; z++, r++, n++) {
        gates[z] = logistic(gates[z] + carried[z]);
        gates[r] = logistic(gates[r] + carried[r]);
        gates[n] = 2 * logistic(2 * (gates[n] + gates[r] * carried[n])) - 1;
        state[z] = (1 - gates[z]) * gates[n] + gates[z] * before[z];
      }
      return { before, gates, carried, state };
    });

    const back: GruPass["back"] = (stateGradients, inputGradients) => {
      const later = new Float32Array(size);
      const toGates = new Float32Array(3 * size);
      const toCarried = new Float32Array(3 * size);
      for (let at = steps.length - 1; at >= 0; at--) {
        const { before, gates, carried } = steps[at];
        for (let z = 0, r = size, n = 2 * size; z < size; z++, r++, n++) {
          const upstream = stateGradients[at][z] + later[z];
          toGates[n] = upstream * (1 - gates[z]) * (1 - gates[n] * gates[n]);
          toCarried[n] = toGates[n] * gates[r];
          toGates[r] = toCarried[r] = toGates[n] * carried[n] * gates[r] * (1 - gates[r]);
          toGates[z] = toCarried[z] = upstream * (before[z] - gates[n]) * gates[z] * (1 - gates[z]);
          later[z] = upstream * gates[z];
        }
        for (let gate = 0; gate < 3 * size; gate++) this.bias.gradient[gate] += toGates[gate];
        this.input.back(inputs[at], toGates, inputGradients[at]);
        this.recurrent.back(before, toCarried, later);
      }
    };
    return { states: steps.map((step) => step.state), back };
  }
}
