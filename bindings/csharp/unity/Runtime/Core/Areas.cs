#nullable enable

namespace Muster
{
    /// <summary>Where agents could walk if there were no obstacles.</summary>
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
}
