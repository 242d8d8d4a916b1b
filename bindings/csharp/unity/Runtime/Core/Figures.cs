#nullable enable
using System.Collections.Generic;

namespace Muster
{
    /// <summary>Where one could walk if there were no obstacles.</summary>
    public sealed class Ground : Words
    {
        private Ground() { }

        /// <summary>A plane without an edge.</summary>
        public static Ground Endless => new Ground();

        /// <summary>A rectangle centred on the origin.</summary>
        public static Ground Size(double width, double depth) => new Ground { ["size"] = (width, depth) };

        /// <summary>A polygon in either winding.</summary>
        public static Ground Outline(params Point[] corners) => new Ground { ["outline"] = corners };

        /// <summary>A Moving AI tile map, with tiles this many metres wide.</summary>
        public static Ground Map(string file, double? tile = null) => new Ground { ["map"] = file, ["tile"] = tile };

        /// <summary>A 3D level in an .obj, .glb or .navmesh file.</summary>
        public static Ground Level(string file) => new Ground { ["level"] = file };
    }

    /// <summary>A piece of the ground.</summary>
    public sealed class Area : Words
    {
        private Area() { }

        /// <summary>A circle.</summary>
        public static Area Circle(Point at, double radius) =>
            new Area { ["circle"] = new Words { ["at"] = at, ["radius"] = radius } };

        /// <summary>A rectangle, turned by some degrees about the up axis.</summary>
        public static Area Box(Point at, double width, double depth, double? angle = null) =>
            new Area { ["box"] = new Words { ["at"] = at, ["size"] = (width, depth), ["angle"] = angle } };

        /// <summary>A polygon in either winding.</summary>
        public static Area Polygon(params Point[] corners) => new Area { ["polygon"] = corners };
    }

    /// <summary>Where a formation's members stand, in its own frame: x forward and y left, under any axes.</summary>
    public sealed class Shape : Words
    {
        private Shape(string kind) => this["kind"] = kind;

        /// <summary>Ranks of this many members, or else a square block.</summary>
        public static Shape Block(int? files = null) => new Shape("block") { ["files"] = files };

        /// <summary>Ranks of 1, 2, 3 and more members.</summary>
        public static Shape Wedge() => new Shape("wedge");

        /// <summary>One circle.</summary>
        public static Shape Ring() => new Shape("ring");

        /// <summary>Rings within rings.</summary>
        public static Shape Disc() => new Shape("disc");

        /// <summary>Abreast.</summary>
        public static Shape Line(int? ranks = null) => new Shape("line") { ["ranks"] = ranks };

        /// <summary>One behind the other.</summary>
        public static Shape Column(int? files = null) => new Shape("column") { ["files"] = files };

        /// <summary>A hollow square.</summary>
        public static Shape Square(int? ranks = null) => new Shape("square") { ["ranks"] = ranks };

        /// <summary>These slots.</summary>
        public static Shape Points(params Point[] points) => new Shape("points") { ["points"] = points };

        /// <summary>A polygon less its holes, filled evenly.</summary>
        public static Shape Outline(IEnumerable<Point> outline, params IEnumerable<Point>[] holes) =>
            new Shape("outline") { ["outline"] = outline, ["holes"] = holes };

        /// <summary>Letters, filled evenly.</summary>
        public static Shape Text(string text, string? font = null) =>
            new Shape("text") { ["text"] = text, ["font"] = font };

        /// <summary>What is drawn in an SVG file, filled evenly.</summary>
        public static Shape Svg(string file) => new Shape("svg") { ["file"] = file };

        /// <summary>What is drawn in a PNG or JPEG file, filled evenly.</summary>
        public static Shape Image(string file) => new Shape("image") { ["file"] = file };
    }
}
