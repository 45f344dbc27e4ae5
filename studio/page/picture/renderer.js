// Draws batches of flat-shaded triangles and of lines with WebGL 2.

/** @import { Point } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Batch, Colour } from "./types.js" */

/** Metres either side of the camera's centre, which is more than any level spans. */
const DEPTH = 8192;
const SORTS = ["solid", "lines", "glass"];

const VERTEX = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
uniform mat3 axes;
uniform vec3 centre, zoom;
uniform float lift;
out vec4 tint;
out vec3 seen, corner;
out float height;
void main() {
  seen = (position + vec3(0, lift, 0) - centre) * axes;
  corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
  tint = colour;
  height = position.y;
  gl_Position = vec4(seen * zoom, 1);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
uniform float ceiling;
uniform bool isLit, hasEdges;
in vec4 tint;
in vec3 seen, corner;
in float height;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdy(seen), dFdx(seen))), size = 1.0 / fwidth(corner);
  if (height > ceiling) discard;
  float light = isLit ? 0.42 + 0.62 * max(dot(normal, vec3(-0.36, 0.6, -0.71)), 0.0) : 1.0;
  // Edges fade as triangles grow too small to tell apart.
  vec3 gap = corner * size;
  float edge = (1.0 - min(min(gap.x, min(gap.y, gap.z)), 1.0)) * smoothstep(3.0, 12.0, max(size.x, max(size.y, size.z)));
  pixel = vec4(tint.rgb * (light + (hasEdges ? 0.3 * edge : 0.0)), 1) * tint.a;
}`;

/** A batch of one colour. @param {Batch["sort"]} sort @param {Point[] | Float32Array} corners @param {Colour} colour @returns {Batch} */
export function batch(sort, corners, colour) {
  const positions = corners instanceof Float32Array ? corners : new Float32Array(corners.flat());
  const [word] = new Uint32Array(new Uint8Array(colour).buffer);
  return { sort, positions, colours: new Uint8Array(new Uint32Array(positions.length / 3).fill(word).buffer) };
}

export class Renderer {
  /** What the graphics card holds of the batches that were last drawn. @type {Map<ArrayBufferView, WebGLBuffer>} */
  #buffers = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
  }

  /** There is none where the browser has no WebGL 2. @param {HTMLCanvasElement} canvas */
  static on(canvas) {
    const gl = canvas.getContext("webgl2");
    const renderer = gl && !gl.isContextLost() ? new Renderer(gl) : null;
    return renderer && gl?.getProgramParameter(renderer.program, gl.LINK_STATUS) ? renderer : null;
  }

  /** @param {Camera} camera @param {Batch[]} batches @param {number} ceiling Nothing above it is drawn. */
  draw(camera, batches, ceiling) {
    const { gl, program } = this;
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.useProgram(program);
    gl.uniformMatrix3fv(uniform("axes"), false, camera.axes.flat());
    gl.uniform3fv(uniform("centre"), camera.centre);
    gl.uniform3f(uniform("zoom"), (2 * camera.scale) / camera.width, (2 * camera.scale) / camera.height, 1 / DEPTH);
    gl.uniform1f(uniform("ceiling"), Math.min(ceiling, DEPTH));

    const unused = new Set(this.#buffers.keys());
    const inOrder = batches.toSorted((a, b) => SORTS.indexOf(a.sort) - SORTS.indexOf(b.sort));
    for (const { sort, positions, colours, hasEdges, lift } of inOrder.filter((it) => it.positions.length)) {
      this.#bind(0, positions, 3, gl.FLOAT);
      this.#bind(1, colours, 4, gl.UNSIGNED_BYTE);
      for (const data of [positions, colours]) unused.delete(data);
      gl.uniform1i(uniform("isLit"), Number(sort !== "lines"));
      gl.uniform1i(uniform("hasEdges"), Number(Boolean(hasEdges)));
      gl.uniform1f(uniform("lift"), lift ?? 0);
      gl.depthMask(sort === "solid");
      gl[sort === "solid" ? "disable" : "enable"](gl.BLEND);
      gl.drawArrays(sort === "lines" ? gl.LINES : gl.TRIANGLES, 0, positions.length / 3);
    }
    for (const data of unused) {
      gl.deleteBuffer(this.#buffers.get(data) ?? null);
      this.#buffers.delete(data);
    }
  }

  /** @param {number} attribute @param {ArrayBufferView} data @param {number} size @param {number} type */
  #bind(attribute, data, size, type) {
    const { gl } = this;
    const buffer = this.#buffers.get(data) ?? gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    if (!this.#buffers.has(data)) gl.bufferData(gl.ARRAY_BUFFER, data, gl.STATIC_DRAW);
    this.#buffers.set(data, buffer);
    gl.enableVertexAttribArray(attribute);
    gl.vertexAttribPointer(attribute, size, type, type === gl.UNSIGNED_BYTE, 0, 0);
  }
}
