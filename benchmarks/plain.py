"""The plain PyTorch script that a researcher would write: `nn` layers, a `DataLoader`, default `Adam`."""

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class Stack(nn.Module):
    """SS-DDFNN's encoders and gated head, behind its attention over the lags."""

    def __init__(self, tags, window, widths=(64, 32, 16), heads=3, knots=8):
        super().__init__()
        self.scores, self.bumps = nn.Parameter(torch.randn(tags, heads, knots)), torch.rand(knots, window)
        sizes = [tags * (1 + heads), *widths]
        self.encoders = nn.ModuleList(map(nn.Linear, sizes[:-1], widths))
        self.gates = nn.ModuleList(nn.Linear(width, 1) for width in widths)
        self.outputs = nn.ModuleList(nn.Linear(width, 1) for width in widths)

    def forward(self, windows):
        attended = torch.einsum("rlt,thl->rth", windows, (self.scores @ self.bumps).softmax(-1))
        code, total = torch.cat([windows[:, -1], attended.flatten(1)], dim=1), 0
        for encoder, gate, output in zip(self.encoders, self.gates, self.outputs, strict=True):
            code = torch.sigmoid(encoder(code))
            total = total + torch.sigmoid(gate(code)) * torch.tanh(output(code))
        return total


def tscnn(tags, window):
    rows = ((window - 12) // 2 - 12) // 2
    return nn.Sequential(
        nn.Unflatten(1, (1, window)),
        *(nn.Conv2d(1, 16, (13, 1)), nn.ReLU(), nn.AvgPool2d((2, 1))),
        *(nn.Conv2d(16, 32, (13, 1)), nn.ReLU(), nn.AvgPool2d((2, 1))),
        *(nn.Flatten(), nn.Linear(32 * rows * tags, 128), nn.ReLU(), nn.Dropout(0.5), nn.Linear(128, 1)),
    )


class Recurrent(nn.Module):
    def __init__(self, tags, window, width=24):
        super().__init__()
        self.gru, self.output = nn.GRU(tags, width, batch_first=True), nn.Linear(width, 1)

    def forward(self, windows):
        return self.output(self.gru(windows)[0][:, -1])


class Hybrid(nn.Module):
    def __init__(self, tags, window, size=8, width=24, channels=8):
        super().__init__()
        self.size = size
        self.gru1, self.gru2 = (nn.GRU(inputs, width, batch_first=True) for inputs in (size * tags, width))
        self.convolution, self.to_width = nn.Conv1d(tags, channels, 3), nn.Linear((size - 2) * channels, width)
        self.fusion, self.output = nn.Linear(2 * width, width), nn.Linear(width, 1)

    def forward(self, windows):
        groups = windows.unflatten(1, (-1, self.size))
        along = self.gru1(groups.flatten(2))[0]
        within = self.to_width(torch.relu(self.convolution(groups.flatten(0, 1).mT)).flatten(1)).view_as(along)
        return self.output(self.gru2(self.fusion(torch.cat([along, within], dim=-1)))[0][:, -1])


def train(network, windows, y, batch_size, epochs):
    loader = DataLoader(TensorDataset(windows, y), batch_size, shuffle=True)
    optimiser = torch.optim.Adam(network.parameters(), lr=0.002)
    for _ in range(epochs):
        for x, target in loader:
            optimiser.zero_grad()
            nn.functional.mse_loss(network(x).squeeze(-1), target).backward()
            optimiser.step()
