"""What both engines need of ONNX Runtime: building a graph, and running it until it is unwanted."""
