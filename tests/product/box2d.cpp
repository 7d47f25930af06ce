// Gives Box2D a file of polygons, each a count and its points. Prints how many it cannot take or takes as another shape.
#include <box2d/box2d.h>

#include <cmath>
#include <fstream>
#include <iostream>
#include <vector>

int main(int, char **arguments) {
    const float units_a_metre = 32;
    std::ifstream file(arguments[1]);
    b2World world({0, 0});
    b2BodyDef dynamic;
    dynamic.type = b2_dynamicBody;
    int changed = 0;
    for (int count; file >> count;) {
        std::vector<b2Vec2> points(count);
        for (b2Vec2 &point : points) {
            file >> point.x >> point.y;
            point *= 1 / units_a_metre;
        }
        float area = 0;
        for (int index = 2; index < count; index++) {
            area += b2Cross(points[index - 1] - points[0], points[index] - points[0]) / 2;
        }
        // Box2D would stop the program at an assertion if it were given such a polygon.
        if (count > b2_maxPolygonVertices || area * units_a_metre * units_a_metre < 0.99f) {
            changed++;
            continue;
        }
        b2PolygonShape shape;
        shape.Set(points.data(), count);
        b2Body *body = world.CreateBody(&dynamic);
        body->CreateFixture(&shape, 1);
        changed += !shape.Validate() || std::abs(body->GetMass() - area) > 0.01f * area;
        world.DestroyBody(body);
    }
    std::cout << changed;
}
