// Made from the declared keys by `scripts/renew keys`. Do not edit.
#nullable enable
using System.Collections.Generic;

namespace Muster
{
    /// <summary>The keys of a group that can change at any time. A key that is not given stays as it is.</summary>
    public class Settings : Words
    {
        /// <summary>Each body's radius in metres, or `[low, high]` from which each member draws its own. From 0.01 to 100 m. Default: 0.3.</summary>
        public double? Radius { get => Get<double?>(); set => Set(value); }

        /// <summary>Each body's height. From 0.01 to 1000 m. Default: 1.8.</summary>
        public double? Height { get => Get<double?>(); set => Set(value); }

        /// <summary>Each body's length from nose to tail. Its width is twice its radius. From 0.02 to 1000 m. Default: its width, and in a herd 3.5 radii.</summary>
        public double? Length { get => Get<double?>(); set => Set(value); }

        /// <summary>The highest step that a member takes in a level, in metres. From 0 to 1000 m. Default: 0.4.</summary>
        public double? Climb { get => Get<double?>(); set => Set(value); }

        /// <summary>The steepest ground that a member takes in a level, or a flyer's steepest climb and dive, in degrees. From 1 to 85 degrees. Default: 45, and for a flyer 30.</summary>
        public double? Slope { get => Get<double?>(); set => Set(value); }

        /// <summary>The speed that members keep, in m/s, or `[low, high]` from which each draws its own. From 0.01 to 100 m/s. Default: 1.4.</summary>
        public double? Speed { get => Get<double?>(); set => Set(value); }

        /// <summary>The speed that a member never exceeds, even when it hurries or is pushed. From 0.01 to 200 m/s. Default: 1.6 times `speed`.</summary>
        public double? MaxSpeed { get => Get<double?>(); set => Set(value); }

        /// <summary>How hard a member speeds up, brakes and swerves. Only a contact stops it more sharply. From 0.01 to 10000 m/s². Default: 3 times `speed` a second, and at least 3.</summary>
        public double? Acceleration { get => Get<double?>(); set => Set(value); }

        /// <summary>How fast a member's body turns. From 1 to 100000 degrees a second. Default: 360, and in a flock or a herd 150.</summary>
        public double? TurnRate { get => Get<double?>(); set => Set(value); }

        /// <summary>A member's tightest turn. With 0 it turns on the spot. From 0 to 1000 m. Default: 0.</summary>
        public double? TurnRadius { get => Get<double?>(); set => Set(value); }

        /// <summary>The share of its speed at which a member moves across its heading; 0 for a vehicle or a horse. From 0 to 1. Default: 0.5, and with a `turn_radius` 0.</summary>
        public double? Sidestep { get => Get<double?>(); set => Set(value); }

        /// <summary>The share of its speed at which a member moves backwards. From 0 to 1. Default: 0.5.</summary>
        public double? Reverse { get => Get<double?>(); set => Set(value); }

        /// <summary>Who gives way when two agents meet: each step down gives way twice as much. From -10 to 10. Default: 0.</summary>
        public double? Priority { get => Get<double?>(); set => Set(value); }

        /// <summary>If false, members keep their course and other agents make way. Default: true.</summary>
        public bool? Yields { get => Get<bool?>(); set => Set(value); }

        /// <summary>The distance between a formation's neighbours, or the least distance between centres in a herd, in metres. From 0.02 to 1000 m. Default: 1.2, or 4 radii or a length and a radius if that is more; in a herd 3 radii, or 0.85 of its length if that is more. Only for a formation or a herd.</summary>
        public double? Spacing { get => Get<double?>(); set => Set(value); }

        /// <summary>How firmly a formation's springs hold. From 0 to 10. Default: 1. Only for a formation.</summary>
        public double? Stiffness { get => Get<double?>(); set => Set(value); }

        /// <summary>How loosely a formation keeps its shape, between a parade and a mob. From 0 to 1. Default: 0. Only for a formation.</summary>
        public double? Looseness { get => Get<double?>(); set => Set(value); }

        /// <summary>How a formation gets back into shape. Default: "lloyd". Only for a formation.</summary>
        public Recovery? Recovery { get => Get<Recovery?>(); set => Set(value); }

        /// <summary>If true, members walk from tile to tile, whatever their order. Default: false. Only for a crowd or a flock or a herd.</summary>
        public bool? Tiles { get => Get<bool?>(); set => Set(value); }

        /// <summary>Makes a flock fly. It starts between these two heights, in metres, and tends to stay there. From -100000 to 100000 m. Only for a flock.</summary>
        public (double Low, double High)? Altitude { get => Get<(double Low, double High)?>(); set => Set(value); }

        /// <summary>Each member's field of view. From 0 to 360 degrees. Default: 270. Only for a flock.</summary>
        public double? View { get => Get<double?>(); set => Set(value); }

        /// <summary>How a flock's members keep apart from neighbours on all sides. Default: { radius = 3 }. Only for a flock.</summary>
        public Rule? Separation { get => Get<Rule?>(); set => Set(value); }

        /// <summary>How a flock's members match the velocity of the neighbours in view. Default: { radius = 6 }. Only for a flock.</summary>
        public Rule? Alignment { get => Get<Rule?>(); set => Set(value); }

        /// <summary>How a flock's members turn towards the centre of the neighbours in view. Default: { radius = 6 }. Only for a flock.</summary>
        public Rule? Cohesion { get => Get<Rule?>(); set => Set(value); }

        /// <summary>The most neighbours that a member reacts to. Among more, it looks less far. From 1 to 4000000. Default: 32. Only for a flock.</summary>
        public int? Neighbours { get => Get<int?>(); set => Set(value); }

        /// <summary>How sluggishly members answer the flock's rules and orders. From 0.1 to 100. Default: 1. Only for a flock.</summary>
        public double? Mass { get => Get<double?>(); set => Set(value); }

        /// <summary>The time between a member's looks at its neighbours. From 0 to 60 s. Default: 0.1. Only for a flock.</summary>
        public double? Think { get => Get<double?>(); set => Set(value); }

        /// <summary>If true, one member takes the group's orders and the rest follow it. Default: false. Only for a flock.</summary>
        public bool? Leader { get => Get<bool?>(); set => Set(value); }

        /// <summary>How restless a herd is. From 0 to 10. Default: 1. Only for a herd.</summary>
        public double? Jostle { get => Get<double?>(); set => Set(value); }

        /// <summary>The groups from which members run.</summary>
        public IEnumerable<Group>? Fears { get => Get<IEnumerable<Group>?>(); set => Set(value); }

        /// <summary>Members run from feared groups and from shepherds within this distance. From 0 to 10000 m. Default: 10.</summary>
        public double? Fear { get => Get<double?>(); set => Set(value); }

        /// <summary>A crowd walks in parties of this many, or of `[low, high]`, side by side where there is room. From 1 to 12. Default: 1. Only for a crowd.</summary>
        public double? Party { get => Get<double?>(); set => Set(value); }

        /// <summary>What members are drawn in, as in "#C8402B", or a list that is dealt out among them.</summary>
        public IEnumerable<string>? Colour { get => Get<IEnumerable<string>?>(); set => Set(value); }
    }

    /// <summary>A group to be added to a world: its members and where they start.</summary>
    public sealed class GroupOptions : Settings
    {
        /// <summary>By which calls can name it.</summary>
        public string? Name { get => Get<string?>(); set => Set(value); }

        /// <summary>How many members it has. From 0 to 4000000. Default: the number of `positions`.</summary>
        public int? Count { get => Get<int?>(); set => Set(value); }

        /// <summary>One member starts at each of these points.</summary>
        public IEnumerable<Point>? Positions { get => Get<IEnumerable<Point>?>(); set => Set(value); }

        /// <summary>Its members start at random in this area.</summary>
        public Area? Area { get => Get<Area?>(); set => Set(value); }

        /// <summary>Its centre at the start.</summary>
        public Point? At { get => Get<Point?>(); set => Set(value); }

        /// <summary>Where it faces at the start. In degrees. Default: 0.</summary>
        public double? Facing { get => Get<double?>(); set => Set(value); }

        /// <summary>Where its members stand. Default: a square block. Only for a formation.</summary>
        public Shape? Shape { get => Get<Shape?>(); set => Set(value); }

        /// <summary>If true, a flock that flies starts as if it had landed. Default: false. Only for a flock.</summary>
        public bool? Perched { get => Get<bool?>(); set => Set(value); }

        /// <summary>With the world's seed, decides all that is random about its members.</summary>
        public ulong? Seed { get => Get<ulong?>(); set => Set(value); }

        /// <summary>The time at which it enters. From 0 to 1000000000 s. Default: the start.</summary>
        public double? From { get => Get<double?>(); set => Set(value); }

        /// <summary>Its members enter one by one, at this rate. From 0.001 to 100000 members a second.</summary>
        public double? Rate { get => Get<double?>(); set => Set(value); }

        /// <summary>The time at which its members stop entering. From 0 to 1000000000 s.</summary>
        public double? Until { get => Get<double?>(); set => Set(value); }
    }

    /// <summary>One of a flock's three rules. A key that is not given stays as it is.</summary>
    public sealed class Rule : Words
    {
        /// <summary>A member reacts to the neighbours within this distance. From 0 to 1000 m.</summary>
        public double? Radius { get => Get<double?>(); set => Set(value); }

        /// <summary>How strongly it reacts. 0 switches the rule off. From 0 to 10. Default: 1.</summary>
        public double? Weight { get => Get<double?>(); set => Set(value); }
    }

    /// <summary>The defaults of the numbers among the settings.</summary>
    public static class Defaults
    {
        /// <summary>Each body's radius in metres, or `[low, high]` from which each member draws its own. From 0.01 to 100 m. Default: 0.3.</summary>
        public const double Radius = 0.3;
        /// <summary>Each body's height. From 0.01 to 1000 m. Default: 1.8.</summary>
        public const double Height = 1.8;
        /// <summary>The highest step that a member takes in a level, in metres. From 0 to 1000 m. Default: 0.4.</summary>
        public const double Climb = 0.4;
        /// <summary>The steepest ground that a member takes in a level, or a flyer's steepest climb and dive, in degrees. From 1 to 85 degrees. Default: 45, and for a flyer 30.</summary>
        public const double Slope = 45;
        /// <summary>The speed that members keep, in m/s, or `[low, high]` from which each draws its own. From 0.01 to 100 m/s. Default: 1.4.</summary>
        public const double Speed = 1.4;
        /// <summary>How fast a member's body turns. From 1 to 100000 degrees a second. Default: 360, and in a flock or a herd 150.</summary>
        public const double TurnRate = 360;
        /// <summary>A member's tightest turn. With 0 it turns on the spot. From 0 to 1000 m. Default: 0.</summary>
        public const double TurnRadius = 0;
        /// <summary>The share of its speed at which a member moves across its heading; 0 for a vehicle or a horse. From 0 to 1. Default: 0.5, and with a `turn_radius` 0.</summary>
        public const double Sidestep = 0.5;
        /// <summary>The share of its speed at which a member moves backwards. From 0 to 1. Default: 0.5.</summary>
        public const double Reverse = 0.5;
        /// <summary>Who gives way when two agents meet: each step down gives way twice as much. From -10 to 10. Default: 0.</summary>
        public const double Priority = 0;
        /// <summary>The distance between a formation's neighbours, or the least distance between centres in a herd, in metres. From 0.02 to 1000 m. Default: 1.2, or 4 radii or a length and a radius if that is more; in a herd 3 radii, or 0.85 of its length if that is more. Only for a formation or a herd.</summary>
        public const double Spacing = 1.2;
        /// <summary>How firmly a formation's springs hold. From 0 to 10. Default: 1. Only for a formation.</summary>
        public const double Stiffness = 1;
        /// <summary>How loosely a formation keeps its shape, between a parade and a mob. From 0 to 1. Default: 0. Only for a formation.</summary>
        public const double Looseness = 0;
        /// <summary>Each member's field of view. From 0 to 360 degrees. Default: 270. Only for a flock.</summary>
        public const double View = 270;
        /// <summary>The most neighbours that a member reacts to. Among more, it looks less far. From 1 to 4000000. Default: 32. Only for a flock.</summary>
        public const double Neighbours = 32;
        /// <summary>How sluggishly members answer the flock's rules and orders. From 0.1 to 100. Default: 1. Only for a flock.</summary>
        public const double Mass = 1;
        /// <summary>The time between a member's looks at its neighbours. From 0 to 60 s. Default: 0.1. Only for a flock.</summary>
        public const double Think = 0.1;
        /// <summary>How restless a herd is. From 0 to 10. Default: 1. Only for a herd.</summary>
        public const double Jostle = 1;
        /// <summary>Members run from feared groups and from shepherds within this distance. From 0 to 10000 m. Default: 10.</summary>
        public const double Fear = 10;
        /// <summary>A crowd walks in parties of this many, or of `[low, high]`, side by side where there is room. From 1 to 12. Default: 1. Only for a crowd.</summary>
        public const double Party = 1;
    }

    /// <summary>How a group's members move together.</summary>
    public enum GroupKind
    {
        /// <summary>Each member finds its own path.</summary>
        Crowd,
        /// <summary>The members keep a shape.</summary>
        Formation,
        /// <summary>The members follow their neighbours and never stand, on the ground or in the air.</summary>
        Flock,
        /// <summary>The members keep together, graze, and run from what they fear.</summary>
        Herd,
    }

    /// <summary>Where a formation's members stand, in its own frame under any axes: x forward and y left.</summary>
    public sealed class Shape : Words
    {
        private Shape(string kind) => this["kind"] = kind;

        /// <summary>Ranks, filled from the front.</summary>
        /// <param name="files">How many members stand abreast. From 1 to 4000000. Default: as many as there are ranks.</param>
        public static Shape Block(int? files = null) =>
            new Shape("block") { ["files"] = files };

        /// <summary>Ranks of 1, 2, 3 and more members.</summary>
        public static Shape Wedge() =>
            new Shape("wedge");

        /// <summary>One circle.</summary>
        public static Shape Ring() =>
            new Shape("ring");

        /// <summary>Members stand abreast.</summary>
        /// <param name="ranks">How many members stand behind each other. From 1 to 4000000. Default: 1.</param>
        public static Shape Line(int? ranks = null) =>
            new Shape("line") { ["ranks"] = ranks };

        /// <summary>Members stand one behind the other.</summary>
        /// <param name="files">How many members stand abreast. From 1 to 4000000. Default: 1.</param>
        public static Shape Column(int? files = null) =>
            new Shape("column") { ["files"] = files };

        /// <summary>Rings within rings.</summary>
        public static Shape Disc() =>
            new Shape("disc");

        /// <summary>A hollow square.</summary>
        /// <param name="ranks">How many members deep its sides are. From 1 to 4000000. Default: 1.</param>
        public static Shape Square(int? ranks = null) =>
            new Shape("square") { ["ranks"] = ranks };

        /// <summary>The slots as they are listed.</summary>
        /// <param name="points">In metres, with x forward and y left.</param>
        public static Shape Points(params Point[] points) =>
            new Shape("points") { ["points"] = points };

        /// <summary>A polygon less its holes, filled evenly.</summary>
        /// <param name="outline">The corners, in metres from the centre.</param>
        /// <param name="holes">The polygons that are left out.</param>
        public static Shape Outline(IEnumerable<Point> outline, params IEnumerable<Point>[] holes) =>
            new Shape("outline") { ["outline"] = outline, ["holes"] = holes };

        /// <summary>Letters, filled evenly.</summary>
        /// <param name="text">The letters.</param>
        /// <param name="font">A TrueType or OpenType file.</param>
        public static Shape Text(string text, string? font = null) =>
            new Shape("text") { ["text"] = text, ["font"] = font };

        /// <summary>What is drawn in an SVG file, filled evenly.</summary>
        /// <param name="file">The file's name.</param>
        public static Shape Svg(string file) =>
            new Shape("svg") { ["file"] = file };

        /// <summary>What is drawn in a PNG or JPEG file, filled evenly.</summary>
        /// <param name="file">The file's name.</param>
        public static Shape Image(string file) =>
            new Shape("image") { ["file"] = file };
    }

    /// <summary>How a formation gets back into shape.</summary>
    public enum Recovery
    {
        /// <summary>Members take whichever slots are nearest, and reach them by Lloyd's iteration.</summary>
        Lloyd,
        /// <summary>Each member keeps one slot for good and walks straight to it, as in most games.</summary>
        Slots,
    }

    /// <summary>A part of a shape, as its members see it.</summary>
    public enum Part
    {
        /// <summary>The foremost slots, from the middle outward.</summary>
        Front,
        /// <summary>The hindmost slots.</summary>
        Rear,
        /// <summary>The slots farthest to the left.</summary>
        Left,
        /// <summary>The slots farthest to the right.</summary>
        Right,
        /// <summary>The slots farthest to either side.</summary>
        Flanks,
        /// <summary>The slots nearest to the centre.</summary>
        Centre,
        /// <summary>The outermost slots all round.</summary>
        Edge,
    }
}
