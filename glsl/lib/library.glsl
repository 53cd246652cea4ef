// The whole library. Its functions are pure: they read their parameters, the view block and the chunk of records.
//
// spirv-build defines HAS_X as true or false for each feature in src/shader_interface/variants.rs, and the optimiser
// removes what a variant does not use.
//
// Coordinate spaces:
//   pixel        physical pixels of the target; homogeneous pixels are (x w, y w, depth w, w)
//   plane        the units in which the shape was given
//   shape space  the plane, scaled so that one unit is about one pixel, and exactly one under a similarity
#extension GL_EXT_control_flow_attributes : require

#include "lib/resources.glsl"
#include "lib/math.glsl"
#include "lib/color.glsl"
#include "lib/primitive.glsl"
#include "lib/frame.glsl"
#include "lib/screen_map.glsl"
#include "lib/line_placement.glsl"
#include "lib/placement.glsl"
#include "lib/stretch.glsl"
#include "lib/shape_desc.glsl"
#include "lib/quad.glsl"
#include "lib/dash.glsl"
#include "lib/edge.glsl"
#include "lib/stroke.glsl"
#include "lib/winding.glsl"
#include "lib/gradient.glsl"
#include "lib/paint.glsl"
#include "lib/visibility.glsl"
#include "lib/shapes/ellipse.glsl"
#include "lib/shapes/box.glsl"
#include "lib/shapes/disc.glsl"
#include "lib/shapes/line.glsl"
#include "lib/shapes/band.glsl"
#include "lib/shapes/shadow.glsl"
#include "lib/shapes/polygon.glsl"
#include "lib/shapes/polyline.glsl"
#include "lib/shapes/sprite.glsl"
#include "lib/shapes/glyph.glsl"
#include "lib/dispatch.glsl"
