#nullable enable

namespace Muster
{
    /// <summary>The axes of all that goes into a world and comes out. Scene files always have z up.</summary>
    public enum Axes
    {
        /// <summary>Right-handed with z up, as in Blender.</summary>
        ZUp,
        /// <summary>Right-handed with y up, as in Godot and glTF.</summary>
        YUp,
        /// <summary>Left-handed with y up, as in Unity.</summary>
        YUpLeft,
    }

    /// <summary>Which animation suits an agent.</summary>
    public enum Gait : byte
    {
        /// <summary>At rest.</summary>
        Stand,
        /// <summary>Walking.</summary>
        Walk,
        /// <summary>Running.</summary>
        Run,
        /// <summary>Beating its wings.</summary>
        Flap,
        /// <summary>Flying on still wings.</summary>
        Glide,
    }

    /// <summary>What happened to an agent. Later releases may add kinds.</summary>
    public enum EventKind
    {
        /// <summary>The agent has reached its goal.</summary>
        Arrived,
        /// <summary>No path leads to the goal, so the agent goes as near as it can.</summary>
        Blocked,
        /// <summary>The agent has left the world.</summary>
        Left,
        /// <summary>The agent has stepped onto a link.</summary>
        EnteredLink,
        /// <summary>The agent has stepped off a link.</summary>
        LeftLink,
        /// <summary>The agent's formation cannot change shape in the time given.</summary>
        Late,
        /// <summary>The agent has stopped for another, as its order asks.</summary>
        Sighted,
    }
}
