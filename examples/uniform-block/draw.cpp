// Draws one pixel in the sun's colour, and prints it. It needs no window:
//     c++ draw.cpp -lOSMesa -o draw && ./draw
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

struct Sun {
    float direction[3];
    float colour[3];
    float strength;
};

static void attach(GLuint program, GLenum stage, const std::string &text)
{
    const char *start = text.c_str();
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &start, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

int main()
{
    const int attributes[] = {OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3,
                              OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    unsigned char pixel[4] = {};
    if (!OSMesaMakeCurrent(OSMesaCreateContextAttribs(attributes, nullptr), pixel, GL_UNSIGNED_BYTE, 1, 1)) return 1;

    std::ifstream file("sun.frag");
    GLuint program = glCreateProgram(), vertices, buffer;
    attach(program, GL_VERTEX_SHADER, "#version 330 core\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER, std::string(std::istreambuf_iterator<char>(file), {}));
    glLinkProgram(program);
    glUseProgram(program);

    const Sun sun = {{0.0f, 1.0f, 0.0f}, {1.0f, 0.6f, 0.2f}, 1.0f};
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof sun, &sun, GL_STATIC_DRAW);

    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glDrawArrays(GL_POINTS, 0, 1);
    glFinish();
    std::printf("%d %d %d\n", pixel[0], pixel[1], pixel[2]);
}
