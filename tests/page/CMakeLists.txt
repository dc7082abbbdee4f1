baker_add_python_test(page_test.py Page services "page: the live page in Chromium")
baker_add_python_test(input_test.py Input services "page: keyboard, touch and a narrow window in Chromium")
baker_add_python_test(webgl_test.py WebGl services "webgl: GLSL ES 300 and the example page in Chromium")
