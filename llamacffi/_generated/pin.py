# Generated from llama.cpp's headers by `make regen`. Do not edit.
"""The llama.cpp that these declarations were made from."""

REPOSITORY = 'https://github.com/ggml-org/llama.cpp'
COMMIT = 'f5e6915c28f10330885fcb9243a93ae98d3115ab'

HEADERS: dict[str, str] = {
    'ggml-alloc.h': 'd114067f9099c4a0e2bbc0625c676d4894d9cf0ea27168ee072c7de0e71bb51d',
    'ggml-backend.h': '34464da4b46314c710cd634626578c6f2a6811431d41eddaf5e8aa77082fea2a',
    'ggml-blas.h': 'e76cb8594dc9866d99e7d63191b9fff6ab8b50244b4a28ce3af0f962964a6b5b',
    'ggml-cann.h': '2cdb134f27fe5c4ec19d52f1eb58f5355aa42b8f54bf385f0e487501c5df7362',
    'ggml-cpp.h': 'bc15ba002c68685df23faae42df0d2b3d58032011f88b649021ab92485862c72',
    'ggml-cpu.h': '316279e004cdeb8e6ef78599acb602bf79a8abdf897fed9fd1914808c1518c6e',
    'ggml-cuda.h': '9cbfcea49f6da4d07f41dc22fa8dbf870825faaa2a68e34e65fe30ea6c41e042',
    'ggml-et.h': '33118c0642b8059a99ea930fd4e4a045e78ccb41760b173ede221f1297c35977',
    'ggml-hexagon.h': 'b2c12bac390f14707b16bdd27c8c75ce4f075ed509c729ee28fd4f03b17e7375',
    'ggml-metal.h': '322f36cd30f3e9e7aad7b5b9bc63078012fd0b7706ac4e24f5721b604f3d8980',
    'ggml-opencl.h': '8e443e1aa9c8bc6e0cf116c4cc3f42f4858938fa15e65b06bc07b26686e1233a',
    'ggml-openvino.h': 'c2e3f301e28ad815b4285888aad6130808a77e6acb4e8b558de63a648cf9743e',
    'ggml-opt.h': '3586de1bc8a934b5c72339e2b6937b0641e8f149b512231e666f67de0736eea2',
    'ggml-rpc.h': '33295c5574f61d762e129f3fb8e65dca95bebcef18e5085acfad665dc56c9780',
    'ggml-sycl.h': '728e4f15d0853d63feb95dd596821c750181c26995fff57fe035e964e70fd85f',
    'ggml-virtgpu.h': 'ed231e7db3f0f58b84073f5ee67f9ec9d63046d1a7ed091c36a6cfe9f685a463',
    'ggml-vulkan.h': '7eae5dad2cc7bb4d3eca828539f441816d5fd59fdc7b224d49aa229fc7b7248c',
    'ggml-webgpu.h': 'a91d855313a9e85e75ba597ff869a267247dea936a2c0faef03aeb7f1ea6e79c',
    'ggml-zdnn.h': '13e42214e6743abeb250b1ec9aa4be386a9f778d644001dbbb51e3f778bd84a9',
    'ggml-zendnn.h': '2cb034b842438281616ce647232d922fb224450323f0d422d2af567c334aa8ff',
    'ggml.h': '9ba0f37a0484427e7c211d07f37adaa031598814b973a36a313d201fe260f3f4',
    'gguf.h': 'e56714aab702e5ce62ee587a409643c08f7e93e8fbb77f48ef7cc85075f96fa4',
    'llama.h': '81de282d3c3a6e74f876c5954749efc9aabd3dd3fd3014479d5194cb4381298b',
    'mtmd-helper.h': 'be910287889be06749c4b836acdac369473661421a15c0120d3cb018197c3d10',
    'mtmd.h': '1dc938cd32f21e38c7c3f0b51ab7a70e5c6e0054590c814eb508bad4c5cc6da8',
}
