#include "endurance/every_query.hpp"

#include "rayface/cast.hpp"
#include "rayface/check.hpp"
#include "rayface/count.hpp"
#include "rayface/picture.hpp"
#include "rayface/radiosity.hpp"
#include "rayface/sun.hpp"
#include "rayface/thermal.hpp"
#include "rayface/view_factors.hpp"
#include "support/shapes.hpp"

namespace rayface::test {

Mesh small_room(int cells) {
  Mesh mesh = unit_room(cells) + cuboid({0.3, 0.3, 0.3}, {0.6, 0.7, 0.5}, cells);
  mesh.objects.names = {"room", "block"};
  mesh.objects.of_face.resize(mesh.face_count() / 2, 0);
  mesh.objects.of_face.resize(mesh.face_count(), 1);
  return mesh;
}

std::vector<double> run_every_query(const Scene& scene, std::uint64_t rays) {
  std::vector<double> numbers;
  const auto note = [&](const auto& more) {
    numbers.insert(numbers.end(), more.begin(), more.end());
  };
  note(count(scene, {.rays = rays, .per_ray = note}).received_front);
  note(count(scene, {.rays = rays, .hits = HitMode::all}).received_back);
  note(view_factors(scene, {.rays = rays}).factors.view());
  note(view_factors(scene, {.by = GroupBy::object, .tolerance = 0.1}).factors.view());
  note(view_factor_part(scene, {.rays = rays}, {.step = 2}).hits);

  const std::vector<SunDirection> noon{{{0.1, 0.2, 1}}};
  note(sun(scene, noon, {Up::z}, {.rays = rays, .sky_rays = rays, .two_sided = true}).sunlit);

  const std::vector<Point> origins(rays, {0.1, 0.2, 0.4});
  std::vector<Point> directions;
  for (double i = 0; directions.size() < rays; ++i) directions.push_back({1, i / 20, 0.01});
  note(cast(scene, {origins, directions}).distance.view());
  note(occluded(scene, {origins, directions}).blocked.view());
  note(cast_all(scene, {origins, directions}).hits.face.view());
  note(count_rays(scene, {origins, directions}).received_front.view());

  const std::vector<Rgb> grey(scene.mesh().face_count(), {0.5, 0.5, 0.5});
  const ExchangeOptions exchange{.rays = rays};
  note(
      radiosity(scene, {.reflectance = grey, .emission = grey, .exchange = exchange}).radiosity[0]);
  const std::vector<Condition> conditions{{"room", 0.9, 300}, {"block", 0.5, 400}};
  note(thermal(scene, conditions, {.by = GroupBy::object, .exchange = exchange}).power);
  return numbers;
}

std::vector<double> check_and_render(const Scene& scene) {
  const CheckReport report = check(scene);
  std::vector<double> numbers{static_cast<double>(report.rays)};
  const PictureOptions options{.field = "area", .width = 64, .height = 64};
  const Picture picture = render(scene, check_table(scene, report), options);
  for (const Colour& pixel : picture.pixels) numbers.push_back(pixel[1]);
  return numbers;
}

}  // namespace rayface::test
