// Launches a kernel from its MSL and its reflection alone. It needs macOS 15, and has not yet run on a Mac.
//
//     crosslane compile examples/saxpy/saxpy.hsaco --to msl -o out/
//     swift examples/metal/saxpy.swift out/saxpy
//
// It should print [3.5, 6.0, 8.5, 11.0, 13.5, 16.0, 1.0, 1.0].
import CoreGraphics  // A program with no window gets a default device only if it links this.
import Foundation
import Metal

struct Reflection: Decodable {
  struct Binding: Decodable { let index: Int, holds: String }
  struct Tile: Decodable { let index: Int }
  struct Field: Decodable { let offset: Int, bytes: Int, holds: String, value: Int? }
  let entryPoint: String, languageVersion: String
  let buffers: [Binding], threadgroupMemory: Tile?
  let padding: Int, threadsPerLane: Double, sharedBytes: Int
  let argumentBytes: Int, arguments: [Field]
}

func roundUp(_ value: Int, _ step: Int) -> Int { (value + step - 1) / step * step }

let stem = CommandLine.arguments[1]
let kernel = try JSONDecoder().decode(Reflection.self, from: Data(contentsOf: URL(fileURLWithPath: stem + ".json")))
let device = MTLCreateSystemDefaultDevice()!
let options = MTLCompileOptions()
options.languageVersion = kernel.languageVersion == "3.2" ? .version3_2 : .version3_0
options.mathMode = .safe
let library = try device.makeLibrary(source: String(contentsOfFile: stem + ".metal", encoding: .utf8), options: options)
let pipeline = try device.makeComputePipelineState(function: library.makeFunction(name: kernel.entryPoint)!)

// The launch: y = 2.5 x + y for six elements, in two workgroups of four threads.
let grid = [2, 1, 1], block = [4, 1, 1]
let x = device.makeBuffer(bytes: (1...8).map { Float($0) }, length: 32)!
let y = device.makeBuffer(bytes: [Float](repeating: 1, count: 8), length: 32)!
var explicit: [UInt64] = [6, UInt64(Float(2.5).bitPattern), x.gpuAddress, y.gpuAddress]

let arguments = device.makeBuffer(length: roundUp(max(kernel.argumentBytes, 1), 64))!
var facts = ["sharedBytes": kernel.sharedBytes, "dynamicSharedBytes": 0, "dimensions": 1]
facts["argumentsAddress"] = Int(arguments.gpuAddress)
for (axis, name) in ["x", "y", "z"].enumerated() {
  facts["groupCount." + name] = grid[axis]
  facts["groupSize." + name] = block[axis]
  facts["gridSize." + name] = grid[axis] * block[axis]
}
for field in kernel.arguments {
  let isExplicit = field.holds == "value" || field.holds == "buffer"
  var bits = isExplicit ? explicit.removeFirst() : UInt64(field.value ?? facts[field.holds]!)
  memcpy(arguments.contents() + field.offset, &bits, min(field.bytes, 8))
}

let commands = device.makeCommandQueue()!.makeCommandBuffer()!
let encoder = commands.makeComputeCommandEncoder()!
encoder.setComputePipelineState(pipeline)
let shape = (block + [kernel.sharedBytes]).map { UInt32($0) }
for binding in kernel.buffers {
  switch binding.holds {
  case "arguments": encoder.setBuffer(arguments, offset: 0, index: binding.index)
  case "shape": encoder.setBytes(shape, length: 16, index: binding.index)
  default: fatalError("this example places no module data")
  }
}
if let tile = kernel.threadgroupMemory {
  encoder.setThreadgroupMemoryLength(roundUp(max(kernel.sharedBytes, 1), 16), index: tile.index)
}
// Metal cannot see which buffers a kernel reaches by address.
encoder.useResources([x, y, arguments], usage: [.read, .write])
let threads = Int(Double(roundUp(block.reduce(1, *), kernel.padding)) / kernel.threadsPerLane)
encoder.dispatchThreadgroups(
  MTLSize(width: grid[0], height: grid[1], depth: grid[2]),
  threadsPerThreadgroup: MTLSize(width: threads, height: 1, depth: 1))
encoder.endEncoding()
commands.commit()
commands.waitUntilCompleted()
if let error = commands.error { throw error }
print(Array(UnsafeBufferPointer(start: y.contents().assumingMemoryBound(to: Float.self), count: 8)))
